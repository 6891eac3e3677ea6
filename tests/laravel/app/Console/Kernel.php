<?php

declare(strict_types=1);

namespace App\Console;

class Kernel extends \Illuminate\Foundation\Console\Kernel
{
    /** @var list<class-string> */
    protected $commands = [Commands\DispatchWork::class, Commands\RunScenarios::class, Commands\StoreOverflow::class];
}
