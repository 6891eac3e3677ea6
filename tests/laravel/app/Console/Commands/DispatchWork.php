<?php

declare(strict_types=1);

namespace App\Console\Commands;

use App\Services\Descriptions;
use Illuminate\Console\Command;
use Illuminate\Support\Facades\DB;

class DispatchWork extends Command
{
    /** @var string */
    protected $signature = 'work:dispatch {file : A JSON list of descriptions}';

    public function handle(): void
    {
        $list = json_decode((string) file_get_contents($this->argument('file')), true, 512, JSON_THROW_ON_ERROR);
        DB::transaction(fn (): array => array_map([Descriptions::class, 'dispatch'], $list));
    }
}
