<?php

declare(strict_types=1);

namespace App\Jobs;

/** Chooses its SQS message group and deduplication id in code. */
class GroupedJob extends ScriptedJob
{
    public function messageGroup(): string
    {
        return "group-$this->key";
    }

    public function deduplicationId(): string
    {
        return $this->label;
    }
}
