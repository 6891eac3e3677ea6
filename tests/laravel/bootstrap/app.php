<?php

declare(strict_types=1);

$app = new Illuminate\Foundation\Application(dirname(__DIR__));
$app->singleton(Illuminate\Contracts\Console\Kernel::class, App\Console\Kernel::class);
$app->singleton(Illuminate\Contracts\Debug\ExceptionHandler::class, Illuminate\Foundation\Exceptions\Handler::class);

$app->scoped('counter', static fn (): ArrayObject => new ArrayObject());
// Debian has no AWS SDK. The worker only needs the connection to exist.
$app->afterResolving('queue', static function (Illuminate\Queue\QueueManager $manager): void {
    $manager->addConnector('sqs', static fn (): object => new Illuminate\Queue\Connectors\NullConnector());
});
ini_set('memory_limit', getenv('TESTBED_MEMORY') ?: '-1');

return $app;
