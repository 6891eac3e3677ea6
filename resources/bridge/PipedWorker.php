<?php

declare(strict_types=1);

namespace Queuescope;

use Illuminate\Database\Events\TransactionBeginning;
use Illuminate\Queue\Events\JobExceptionOccurred;
use Illuminate\Queue\Events\JobFailed;
use Illuminate\Queue\Events\WorkerStopping;
use Illuminate\Queue\Jobs\DatabaseJobRecord;
use Illuminate\Queue\Worker;
use Illuminate\Queue\WorkerOptions;
use RuntimeException;
use Throwable;

/** Laravel's own worker loop, with its jobs coming from Queuescope and their outcomes going back. */
final class PipedWorker extends Worker
{
    /** Seconds for which what the cache said about pauses and restarts is trusted. */
    private const SIGNAL_LIFETIME = 0.05;

    private object $app;
    private WorkerOptions $settings;
    private ?PipedJob $running = null;
    /** @var array<string, bool> Whether each queue seen so far is paused. */
    private array $queuePauses = [];
    private float $signalsReadAt = 0.0;
    /** @var mixed */
    private $restartAtStart;
    private bool $restartAsked = false;
    private bool $hasRunAJob = false;
    private ?string $reported = null;

    public static function serve(object $app): void
    {
        $stock = $app['queue.worker'];
        $reset = $stock->resetScope ?? null;
        $worker = new self($stock->manager, $stock->events, $stock->exceptions, $stock->isDownForMaintenance, $reset);
        $worker->app = $app;
        $worker->settings = new WorkerOptions();
        foreach (Channel::$orders['options'] as $name => $value) {
            $worker->settings->$name = $value;
        }
        $worker->setName($worker->settings->name)->setCache($app['cache.store'])->listen();
        $worker->restartAtStart = $worker->getTimestampOfLastQueueRestart();
        $worker->daemon(Channel::$orders['connection'], Channel::$orders['queues'], $worker->settings);
    }

    /** The wait is in getNextJob(). */
    public function sleep($seconds): void
    {
    }

    /** As under queue:work, an application that is too large from the start still runs one job for each process. */
    public function memoryExceeded($memoryLimit): bool
    {
        return $this->hasRunAJob && parent::memoryExceeded($memoryLimit);
    }

    /** Asked in getNextJob(), once there is a job to ask about. */
    protected function daemonShouldRun(WorkerOptions $options, $connectionName, $queue): bool
    {
        return true;
    }

    protected function queueShouldRestart($lastRestart): bool
    {
        return $this->restartAsked;
    }

    protected function getNextJob($connection, $queue): ?PipedJob
    {
        $row = $this->reported === null ? null : Channel::receive();
        if (feof(STDIN)) {
            $this->shouldQuit = true;

            return null;
        }
        $name = Channel::$orders['connection'];
        $allowed = $this->mayRun($name, $queue, $row->queue ?? null) || isset($row->crash);
        if (!$row || !$allowed) {
            if ($row && !$this->restartAsked) {
                Channel::send('declined');
            }

            return null;
        }
        $job = new PipedJob($this->app, new DatabaseJobRecord($row), $name);
        if (method_exists($this, 'raiseAfterJobPopEvent')) {
            $this->raiseBeforeJobPopEvent($name, $queue);
            $this->raiseAfterJobPopEvent($name, $job);
        }

        return $job;
    }

    protected function runJob($job, $connectionName, WorkerOptions $options): void
    {
        $this->running = $job;
        $crash = $job->getJobRecord()->crash;
        if ($crash === null) {
            parent::runJob($job, $connectionName, $options);
        } else {
            // The job killed another process. Laravel's rules and hooks apply as if it had thrown.
            try {
                $this->handleJobException($connectionName, $job, $options, new RuntimeException($crash));
            } catch (Throwable $error) {
                $this->exceptions->report($error);
            }
        }
        $this->running = null;
        $this->hasRunAJob = true;
        $job->report('finished');
    }

    private function listen(): void
    {
        $this->events->listen(JobExceptionOccurred::class, static function (JobExceptionOccurred $event): void {
            if ($event->job instanceof PipedJob) {
                $event->job->thrown = $event->exception;
            }
        });
        $this->events->listen(JobFailed::class, function (JobFailed $event): void {
            $job = $event->job;
            if (!$job instanceof PipedJob || !Channel::$orders['queuescopeRecordsFailures']) {
                $failer = $this->app['queue.failer'];
                $failer->log($event->connectionName, $job->getQueue(), $job->getRawBody(), $event->exception);
            }
        });
        $this->events->listen(WorkerStopping::class, function (): void {
            if ($this->running) {
                $this->running->report('timedOut');
            }
            $full = $this->memoryExceeded($this->settings->memory);
            Channel::send('leaving', ['why' => $this->restartAsked ? 'restart' : ($full ? 'memory' : '')]);
        });
        // A transaction that reads before it writes fails at once on SQLite if anyone else has written meanwhile.
        // One that takes the write lock first waits its turn instead.
        $this->events->listen(TransactionBeginning::class, static function (TransactionBeginning $event): void {
            if ($event->connection->getDriverName() === 'sqlite' && $event->connection->transactionLevel() === 1) {
                $event->connection->getPdo()->exec('COMMIT; BEGIN IMMEDIATE');
            }
        });
    }

    /** Also tells Queuescope whenever the answer changes, so that it claims nothing in vain. */
    private function mayRun(string $connection, string $queues, ?string $queue): bool
    {
        $trouble = null;
        $open = false;
        try {
            $stale = microtime(true) - $this->signalsReadAt > self::SIGNAL_LIFETIME;
            if ($stale || ($queue !== null && !isset($this->queuePauses[$queue]))) {
                $this->readSignals($connection, array_filter([$queue], 'is_string'));
            }
            $open = parent::daemonShouldRun($this->settings, $connection, $queues);
        } catch (Throwable $error) {
            $trouble = $error->getMessage();
        }
        $paused = array_map('strval', array_keys(array_filter($this->queuePauses)));
        $status = ['open' => $open, 'paused' => $paused, 'trouble' => $trouble, 'process' => getmypid()];
        if (serialize($status) !== $this->reported) {
            $this->reported = serialize($status);
            Channel::send('status', $status);
        }

        return $open && !$this->restartAsked && !($this->queuePauses[$queue ?? ''] ?? false);
    }

    /** @param list<string> $newQueues */
    private function readSignals(string $connection, array $newQueues): void
    {
        $this->restartAsked = parent::queueShouldRestart($this->restartAtStart);
        $pausable = method_exists($this->manager, 'isPaused') && (Worker::$pausable ?? true);
        foreach (array_merge(array_keys($this->queuePauses), $newQueues) as $queue) {
            $this->queuePauses[$queue] = $pausable && $this->manager->isPaused($connection, (string) $queue);
        }
        $this->signalsReadAt = microtime(true);
    }
}
