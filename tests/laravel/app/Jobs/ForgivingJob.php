<?php

declare(strict_types=1);

namespace App\Jobs;

class ForgivingJob extends ScriptedJob
{
    public bool $deleteWhenMissingModels = true;
}
