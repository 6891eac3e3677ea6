<?php

declare(strict_types=1);

namespace Queuescope;

use DateTimeInterface;
use Illuminate\Bus\UniqueLock;
use Illuminate\Contracts\Queue\ShouldBeUnique;
use Throwable;

/** What only a job's own code knows. */
final class JobAnswers
{
    /**
     * @param array{question: string, commands: list<string>} $input
     * @return list<array<string, mixed>> For each command its "answer", or the "error" that rebuilding it gave.
     */
    public static function answer(object $app, array $input): array
    {
        $question = $input['question'];
        return array_map(static function (string $encoded) use ($app, $question): array {
            try {
                $stored = base64_decode($encoded);
                $job = unserialize(strncmp($stored, 'O:', 2) === 0 ? $stored : $app['encrypter']->decrypt($stored));
                return ['answer' => self::$question($job)];
            } catch (Throwable $error) {
                return ['error' => get_class($error)];
            }
        }, $input['commands']);
    }

    /** The seconds from now to the job's retryUntil(), if it has one. */
    private static function retryWindow(object $job): ?int
    {
        $deadline = method_exists($job, 'retryUntil') ? $job->retryUntil() : null;
        $deadline = $deadline instanceof DateTimeInterface ? $deadline->getTimestamp() : $deadline;
        return $deadline === null ? null : (int) $deadline - \Carbon\Carbon::now()->getTimestamp();
    }

    /** @return list<string> The names that its unique lock has had in Laravel's versions. */
    private static function uniqueKeys(object $job): array
    {
        if (!$job instanceof ShouldBeUnique) {
            return [];
        }
        $id = method_exists($job, 'uniqueId') ? $job->uniqueId() : ($job->uniqueId ?? '');
        $start = 'laravel_unique_job:' . get_class($job);
        $names = ["$start$id", "$start:$id"];
        return is_callable([UniqueLock::class, 'getKey']) ? [...$names, UniqueLock::getKey($job)] : $names;
    }
}
