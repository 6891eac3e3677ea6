<?php

declare(strict_types=1);

namespace Queuescope;

/** Reads or forgets a payload that Laravel keeps in the cache, because it is too large for an SQS message. */
final class Overflow
{
    /**
     * @param array{action: string, body: string, store?: string} $input
     * @return mixed
     */
    public static function answer(object $app, array $input)
    {
        $key = (string) (json_decode($input['body'], true)['@pointer'] ?? '');
        if (strpos($key, 'laravel:sqs-payloads:') !== 0) {
            return null;
        }
        $store = $app['cache']->store($input['store'] ?? null);

        return $input['action'] === 'forget' ? $store->forget($key) : $store->get($key);
    }
}
