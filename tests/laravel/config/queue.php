<?php

declare(strict_types=1);

// Each broker is there only when a test has started one, so that no default port is ever tried.
$brokers = array_filter([
    'redis' => env('REDIS_PORT') ? ['driver' => 'redis', 'queue' => 'default', 'retry_after' => 90] : null,
    'beanstalkd' => env('BEANSTALKD_QUEUE_PORT') ? [
        'driver' => 'beanstalkd',
        'host' => env('BEANSTALKD_QUEUE_HOST'),
        'port' => (int) env('BEANSTALKD_QUEUE_PORT'),
        'queue' => 'default',
        'retry_after' => 90,
    ] : null,
    'sqs' => env('SQS_PREFIX') ? [
        'driver' => 'sqs',
        'key' => env('AWS_ACCESS_KEY_ID'),
        'secret' => env('AWS_SECRET_ACCESS_KEY'),
        'prefix' => env('SQS_PREFIX'),
        'queue' => 'default',
        'region' => 'us-east-1',
        'overflow' => ['enabled' => true, 'delete_after_processing' => true],
    ] : null,
]);

return [
    'default' => env('QUEUE_CONNECTION', 'database'),
    'connections' => [
        'sync' => ['driver' => 'sync'],
        'database' => [
            'driver' => 'database',
            'table' => 'jobs',
            'queue' => env('DB_QUEUE', 'default'),
            'retry_after' => (int) env('DB_QUEUE_RETRY_AFTER', 90),
        ],
        'slow' => ['driver' => 'database', 'table' => 'jobs', 'queue' => 'slow', 'retry_after' => 900],
    ] + $brokers,
    'batching' => ['database' => env('DB_CONNECTION', 'sqlite'), 'table' => 'job_batches'],
    'failed' => [
        'driver' => env('QUEUE_FAILED_DRIVER', 'database-uuids'),
        'database' => env('FAILED_CONNECTION', env('DB_CONNECTION', 'sqlite')),
        'table' => 'failed_jobs',
    ],
];
