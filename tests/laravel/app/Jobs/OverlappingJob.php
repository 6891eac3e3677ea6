<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Queue\Middleware\WithoutOverlapping;

class OverlappingJob extends ScriptedJob
{
    /** @return list<object> */
    public function middleware(): array
    {
        return [(new WithoutOverlapping($this->key))->releaseAfter(5)->expireAfter(30)];
    }
}
