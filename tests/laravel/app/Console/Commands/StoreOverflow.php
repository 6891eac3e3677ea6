<?php

declare(strict_types=1);

namespace App\Console\Commands;

use App\Services\RunLog;
use Illuminate\Console\Command;
use Illuminate\Support\Facades\Cache;

/** Keeps a payload in the cache, as Laravel does from 13.9 with one that is too large for SQS. */
class StoreOverflow extends Command
{
    /** @var string */
    protected $signature = 'work:overflow {file : Gets the body of the message}';

    public function handle(): void
    {
        $key = 'laravel:sqs-payloads:1';
        $payload = ['job' => RunLog::class, 'data' => ['label' => 'overflow', 'delete' => true]];
        Cache::forever($key, json_encode($payload));
        file_put_contents($this->argument('file'), json_encode(['@pointer' => $key]));
    }
}
