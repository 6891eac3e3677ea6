<?php

declare(strict_types=1);

namespace App\Services;

use Illuminate\Queue\Middleware\WithoutOverlapping;
use Illuminate\Support\Facades\Bus;

/** Dispatches, with Laravel's own API, what a description for `queuescope dispatch` says. */
class Descriptions
{
    /** @param array<string, mixed> $work */
    public static function dispatch(array $work): void
    {
        if (isset($work['batch'])) {
            self::dispatchBatch($work);
        } elseif (isset($work['chain'])) {
            $chain = Bus::chain(array_map([self::class, 'job'], $work['chain']))->onQueue($work['queue'] ?? null);
            if (isset($work['catch'])) {
                $chain->catch(self::callback($work['catch']));
            }
            $chain->dispatch();
        } elseif (isset($work['string'])) {
            app('queue')->push(RunLog::class . '@fire', $work['string']);
        } else {
            dispatch(self::job($work));
        }
    }

    /** @param array<string, mixed> $work */
    private static function dispatchBatch(array $work): void
    {
        $member = fn (array $item): array|object => isset($item['chain'])
            ? array_map([self::class, 'job'], $item['chain'])
            : self::job($item);
        $batch = Bus::batch(array_map($member, $work['batch']))
            ->name($work['name'] ?? '')
            ->allowFailures($work['allowFailures'] ?? false);
        if (isset($work['queue'])) {
            $batch->onQueue($work['queue']);
        }
        foreach (array_intersect_key($work, array_flip(['then', 'catch', 'finally'])) as $list => $callback) {
            $batch->$list(self::callback($callback));
        }
        $batch->dispatch();
    }

    /** @param array<string, mixed>|string $description */
    private static function callback(array|string $description): callable
    {
        if (is_string($description)) {
            return static function () use ($description): void {
                RunLog::add($description);
            };
        }

        return [Bus::chain([self::job($description)]), 'dispatch'];
    }

    /** @param array<string, mixed> $description */
    private static function job(array $description): object
    {
        $job = new $description['job']();
        foreach ($description['arguments'] ?? [] as $name => $value) {
            $job->$name = isset($value['$model']) ? $value['$model']::findOrFail($value['id']) : $value;
        }
        $options = array_flip(['tries', 'backoff', 'timeout', 'maxExceptions', 'queue', 'delay']);
        foreach (array_intersect_key($description, $options) as $name => $value) {
            $job->$name = $value;
        }
        if (isset($description['retryFor'])) {
            $job->retryUntil = now()->getTimestamp() + $description['retryFor'];
        }
        // These have no counterpart in Queuescope's descriptions.
        if (isset($description['through'])) {
            $job->through([(new WithoutOverlapping($description['through']))->releaseAfter(7)]);
        }
        if (isset($description['delayUntil'])) {
            $job->delay(now()->setTimezone('Asia/Tokyo')->addSeconds($description['delayUntil']));
        }
        if (isset($description['delayInterval'])) {
            $job->delay(new \DateInterval($description['delayInterval']));
        }

        return $job;
    }
}
