<?php

declare(strict_types=1);

namespace Queuescope;

use Illuminate\Queue\Jobs\DatabaseJob;
use Illuminate\Queue\ManuallyFailedException;
use RuntimeException;
use Throwable;

/**
 * A job of any back end that only says what is to become of it; Queuescope writes that. It says so at once, because
 * the process may not live to the end of the job.
 */
final class PipedJob extends DatabaseJob
{
    public ?Throwable $thrown = null;
    private ?Throwable $failure = null;
    private ?int $releaseDelay = null;
    /** @var array<string, mixed>|null */
    private ?array $decoded = null;

    /** The parent's takes only a database queue, which this class never calls. */
    public function __construct(object $container, object $record, string $connectionName)
    {
        $this->container = $container;
        $this->job = $record;
        $this->connectionName = $connectionName;
        $this->queue = $record->queue;
    }

    public function fire(): void
    {
        try {
            parent::fire();
        } finally {
            $leftOpen = $this->rollBackTransactions();
        }
        if ($leftOpen && !$this->failed) {
            // Under queue:work the row's removal would be part of that transaction.
            $this->deleted = false;
            throw new RuntimeException('The job left a transaction open, so its work was rolled back.');
        }
    }

    public function release($delay = 0): void
    {
        $this->released = true;
        $this->releaseDelay = (int) $this->secondsUntil($delay);
        $this->report('noted');
    }

    public function delete(): void
    {
        $this->deleted = true;
        $this->report('noted');
    }

    public function fail($e = null): void
    {
        // Laravel records no failure of a job that has deleted itself.
        $this->failure = $this->deleted ? $this->failure : ($e ?: new ManuallyFailedException());
        parent::fail($e);
    }

    /** Laravel decodes the payload anew each of the dozen times that it asks. */
    public function payload(): ?array
    {
        return $this->decoded ??= parent::payload();
    }

    public function report(string $type): void
    {
        $exception = $this->failure ?? $this->thrown;
        Channel::send($type, [
            'deleted' => $this->deleted,
            'released' => $this->releaseDelay,
            'failed' => $this->failure !== null,
            'exception' => $exception ? (string) $exception : null,
        ]);
    }

    private function rollBackTransactions(): bool
    {
        $found = false;
        foreach ($this->container['db']->getConnections() as $database) {
            if ($database->transactionLevel() > 0) {
                $database->rollBack(0);
                $found = true;
            }
        }

        return $found;
    }
}
