<?php

declare(strict_types=1);

namespace App\Jobs;

use DateTimeInterface;

class DeadlineJob extends ScriptedJob
{
    public function retryUntil(): DateTimeInterface
    {
        return now()->addSeconds(7200);
    }
}
