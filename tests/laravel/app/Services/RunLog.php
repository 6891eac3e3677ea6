<?php

declare(strict_types=1);

namespace App\Services;

use Illuminate\Contracts\Queue\Job;

/** A file with the label of each run, in order. The native handlers of the tests write the same. */
class RunLog
{
    public static string $file = 'runs.log';

    public static function add(string $label): void
    {
        file_put_contents(base_path(self::$file), "$label\n", FILE_APPEND);
    }

    public static function runsOf(string $label): int
    {
        return count(array_keys((array) file(base_path(self::$file), FILE_IGNORE_NEW_LINES), $label, true));
    }

    /** @param array<string, mixed> $data */
    public function fire(Job $job, array $data): void
    {
        self::add($data['label']);
        if ($data['delete']) {
            $job->delete();
        }
    }

    /** The target of array callables. */
    public function note(string $label, string $suffix = ''): void
    {
        self::add($label . $suffix);
    }
}
