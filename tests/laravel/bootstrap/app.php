<?php

declare(strict_types=1);

$app = new Illuminate\Foundation\Application(dirname(__DIR__));
$app->singleton(Illuminate\Contracts\Console\Kernel::class, App\Console\Kernel::class);
$app->singleton(Illuminate\Contracts\Debug\ExceptionHandler::class, Illuminate\Foundation\Exceptions\Handler::class);

$app->scoped('counter', static fn (): ArrayObject => new ArrayObject());
ini_set('memory_limit', getenv('TESTBED_MEMORY') ?: '-1');

return $app;
