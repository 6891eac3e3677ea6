<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Queue\Middleware\WithoutOverlapping;

class DroppedOverlapJob extends ScriptedJob
{
    /** @return list<object> */
    public function middleware(): array
    {
        return [(new WithoutOverlapping($this->key))->dontRelease()];
    }
}
