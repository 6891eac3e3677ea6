<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Contracts\Queue\ShouldBeUniqueUntilProcessing;

class UniqueUntilProcessingJob extends ScriptedJob implements ShouldBeUniqueUntilProcessing
{
    public function uniqueId(): string
    {
        return $this->key;
    }
}
