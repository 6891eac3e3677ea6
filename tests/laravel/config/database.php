<?php

declare(strict_types=1);

$server = [
    'host' => env('DB_HOST', '127.0.0.1'),
    'port' => env('DB_PORT'),
    'database' => env('DB_DATABASE'),
    'username' => env('DB_USERNAME'),
    'password' => env('DB_PASSWORD'),
    'prefix' => env('DB_PREFIX', ''),
];
$redis = ['host' => env('REDIS_HOST'), 'port' => env('REDIS_PORT')];

return [
    'default' => env('DB_CONNECTION', 'sqlite'),
    'connections' => [
        'sqlite' => [
            'driver' => 'sqlite',
            'database' => env('DB_DATABASE', database_path('database.sqlite')),
            'prefix' => env('DB_PREFIX', ''),
        ],
        'mysql' => $server + [
            'driver' => 'mysql',
            'charset' => 'utf8mb4',
            'timezone' => env('DB_TIMEZONE'),
            // 1009 is MYSQL_ATTR_SSL_CA, whose name has moved between versions of PHP.
            'options' => array_filter([1009 => env('MYSQL_ATTR_SSL_CA')]),
        ],
        'pgsql' => $server + [
            'driver' => 'pgsql',
            'schema' => env('DB_SCHEMA', 'public'),
            'search_path' => env('DB_SCHEMA', 'public'),
        ],
        'side' => ['driver' => 'sqlite', 'database' => database_path('side.sqlite')],
    ],
    'redis' => env('REDIS_PORT') ? [
        'client' => 'phpredis',
        'options' => ['prefix' => env('REDIS_PREFIX')],
        'default' => $redis + ['database' => 0],
        'cache' => $redis + ['database' => 1],
    ] : [],
    'migrations' => 'migrations',
];
