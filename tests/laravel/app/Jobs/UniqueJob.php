<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Contracts\Queue\ShouldBeUnique;

class UniqueJob extends ScriptedJob implements ShouldBeUnique
{
    public int $uniqueFor = 20;

    public function uniqueId(): string
    {
        return $this->key;
    }
}
