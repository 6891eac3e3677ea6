<?php

declare(strict_types=1);

namespace Queuescope;

use Illuminate\Queue\Jobs\DatabaseJob;
use Throwable;

/** A database job that only notes what is to become of its row. Queuescope writes that. */
final class PipedJob extends DatabaseJob
{
    public ?int $releaseDelay = null;
    public ?Throwable $thrown = null;
    public ?Throwable $failure = null;
    /** @var array<string, mixed>|null */
    private ?array $decoded = null;

    public function release($delay = 0): void
    {
        $this->released = true;
        $this->releaseDelay = (int) $this->secondsUntil($delay);
    }

    public function delete(): void
    {
        $this->deleted = true;
    }

    /** Laravel decodes the payload anew each of the dozen times that it asks. */
    public function payload(): ?array
    {
        return $this->decoded ??= parent::payload();
    }
}
