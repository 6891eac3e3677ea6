<?php

declare(strict_types=1);

namespace Queuescope;

/**
 * The line to Queuescope. Requests come on standard input. Messages share standard output with whatever the
 * application prints, so each starts with a token that nothing else can know.
 */
final class Channel
{
    /** @var array<string, mixed> What Queuescope started this process for. */
    public static array $orders;
    /** @var resource */
    private static $output;
    /** For how long to look for the next job without sleeping. */
    private static int $spinMicroseconds = 0;

    public static function open(): void
    {
        self::$orders = json_decode((string) fgets(STDIN), true);
        self::$output = fopen('php://stdout', 'w');
        // Registered before Laravel's handler, which can itself die for lack of memory.
        $reserve = str_repeat(' ', 65536);
        register_shutdown_function(static function () use (&$reserve): void {
            $reserve = null;
            $error = error_get_last();
            if ($error && $error['type'] & (E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR)) {
                self::send('fatal', ['message' => "{$error['message']} ({$error['file']}:{$error['line']})"]);
            }
        });
    }

    /** @param array<string, mixed> $fields */
    public static function send(string $type, array $fields = []): void
    {
        $json = json_encode(['type' => $type] + $fields, JSON_INVALID_UTF8_SUBSTITUTE | JSON_PARTIAL_OUTPUT_ON_ERROR);
        fwrite(self::$output, self::$orders['token'] . $json . "\n");
    }

    /** Answers each line of JSON, until none has come for half a minute: the application's code may then change. */
    public static function answer(callable $answer): void
    {
        $read = [STDIN];
        $none = null;
        while (@stream_select($read, $none, $none, 30) && ($line = fgets(STDIN)) !== false) {
            try {
                self::send('answer', ['answer' => $answer(json_decode($line, true))]);
            } catch (\Throwable $error) {
                self::send('error', ['message' => get_class($error) . ": {$error->getMessage()}"]);
            }
        }
    }

    /** The next job's row; null after a second without one, and once Queuescope has gone. */
    public static function receive(): ?object
    {
        $spinUntil = hrtime(true) + 1000 * self::$spinMicroseconds;
        do {
            $read = [STDIN];
            $none = null;
            $patience = hrtime(true) < $spinUntil ? 0 : 1;
            $readable = @stream_select($read, $none, $none, $patience);
        } while (!$readable && $patience === 0);
        if (!$readable) {
            return null;
        }
        $header = fgets(STDIN);
        if ($header === false) {
            return null;
        }
        $row = json_decode($header);
        self::$spinMicroseconds = $row->spin;
        $row->payload = stream_get_contents(STDIN, $row->length);

        return strlen($row->payload) === $row->length ? $row : null;
    }
}
