<?php

declare(strict_types=1);

namespace App\Jobs;

class CancellableJob extends ScriptedJob
{
    public function handle(): void
    {
        if (!$this->batch()?->cancelled()) {
            parent::handle();
        }
    }
}
