<?php

declare(strict_types=1);

namespace Queuescope;

use Illuminate\Contracts\Console\Kernel;
use Throwable;

/** The application in the working directory: Laravel, Lumen or Maravel. */
final class Project
{
    public static function boot(): object
    {
        // Packages look at these to tell a worker from other commands.
        $_SERVER['argv'] = ['artisan', Channel::$orders['mode'] === 'work' ? 'queue:work' : 'env'];
        $_SERVER['argc'] = 2;
        define('LARAVEL_START', microtime(true));
        try {
            require getcwd() . '/vendor/autoload.php';
            $app = require getcwd() . '/bootstrap/app.php';
            $app->make(Kernel::class)->bootstrap();
            $app->boot();
            // Lumen loads each file of settings only when its service is first used.
            foreach (['db', 'queue', 'cache'] as $service) {
                $app->make($service);
            }

            return $app;
        } catch (Throwable $error) {
            $place = "{$error->getFile()}:{$error->getLine()}";
            Channel::send('fatal', ['message' => get_class($error) . ": {$error->getMessage()} ($place)"]);
            exit(1);
        }
    }

    /** Sends the settings that concern the queue, in the shape that config() has them. */
    public static function describe(object $app): void
    {
        $config = $app['config'];
        $only = static fn (array $all, string ...$keys): array => array_intersect_key($all, array_flip($keys));
        $store = (string) $config['cache.default'];
        Channel::send('described', [
            'version' => $app->version(),
            'base_path' => $app->basePath(),
            'app' => ['env' => $app->environment(), 'timezone' => date_default_timezone_get()]
                + $only($config['app'] ?? [], 'key', 'previous_keys'),
            'queue' => $only($config['queue'] ?? [], 'default', 'connections', 'failed', 'batching'),
            'redis' => $config['database.redis'],
            'horizon' => $config['horizon'] ? $only($config['horizon'], 'use', 'prefix', 'trim') : null,
            'cache' => ($config["cache.stores.$store"] ?? []) + ['name' => $store, 'prefix' => $config['cache.prefix']],
            'database' => [
                'default' => $config['database.default'],
                'connections' => array_map([self::class, 'nameTlsOptions'], $config['database.connections'] ?? []),
            ],
        ]);
    }

    /**
     * The numbers of PDO's options differ between builds of PHP.
     *
     * @param array<string, mixed> $connection
     * @return array<string, mixed>
     */
    private static function nameTlsOptions(array $connection): array
    {
        $names = ['CA' => 'sslrootcert', 'CERT' => 'sslcert', 'KEY' => 'sslkey', 'CAPATH' => 'ssl', 'CIPHER' => 'ssl'];
        foreach ($names as $option => $name) {
            $constant = PHP_VERSION_ID >= 80400 ? "Pdo\Mysql::ATTR_SSL_$option" : "PDO::MYSQL_ATTR_SSL_$option";
            if (defined($constant) && !empty($connection['options'][constant($constant)])) {
                $connection[$name] = $name === 'ssl' ? 'true' : $connection['options'][constant($constant)];
            }
        }

        return $connection;
    }
}
