<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Contracts\Queue\ShouldBeUnique;

/** Its lock's id is none of its arguments. */
class HashedUniqueJob extends ScriptedJob implements ShouldBeUnique
{
    public function uniqueId(): string
    {
        return md5($this->key);
    }
}
