<?php

declare(strict_types=1);

namespace Queuescope;

use Illuminate\Contracts\Encryption\Encrypter;
use Throwable;

/** The SQS message group and deduplication id that a job's own code chooses, as SqsQueue asks for them. */
final class MessageIds
{
    /**
     * @param array{payload: string, queue: string, wantsId?: string} $input
     * @return array{group: ?string, deduplicationId: ?string}
     */
    public static function answer(object $app, array $input): array
    {
        $job = self::restore($app, json_decode($input['payload'], true)['data'] ?? [], isset($input['wantsId']));
        $group = $job->messageGroup ?? ($job && method_exists($job, 'messageGroup') ? $job->messageGroup() : null);
        $id = null;
        if ($job && isset($input['wantsId']) && is_callable($job->deduplicator ?? null)) {
            $id = (string) call_user_func($job->deduplicator, $input['payload'], $input['queue']);
        } elseif ($job && isset($input['wantsId']) && method_exists($job, 'deduplicationId')) {
            $id = (string) $job->deduplicationId($input['payload'], $input['queue']);
        }

        return ['group' => $group === null ? null : (string) $group, 'deduplicationId' => $id];
    }

    /**
     * Null for a job that has nothing to say, whose models are then not loaded in vain.
     *
     * @param array<string, mixed> $data
     */
    private static function restore(object $app, array $data, bool $wantsId): ?object
    {
        $class = (string) ($data['commandName'] ?? '');
        if (!class_exists($class)) {
            return null;
        }
        $hasGroup = method_exists($class, 'messageGroup') || property_exists($class, 'messageGroup');
        if (!$hasGroup && !($wantsId && method_exists($class, 'deduplicationId'))) {
            return null;
        }
        $command = (string) $data['command'];
        try {
            $job = unserialize(strpos($command, 'O:') === 0 ? $command : $app[Encrypter::class]->decrypt($command));
        } catch (Throwable $error) {
            // A model is gone. The worker reports that, as it does for any other job.
            return null;
        }

        return is_object($job) ? $job : null;
    }
}
