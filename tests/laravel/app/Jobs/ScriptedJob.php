<?php

declare(strict_types=1);

namespace App\Jobs;

use App\Services\RunLog;
use Illuminate\Bus\Batchable;
use Illuminate\Bus\Queueable;
use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Queue\InteractsWithQueue;
use Illuminate\Queue\SerializesModels;
use Illuminate\Support\Facades\DB;
use RuntimeException;
use Throwable;

/** Logs each run, and then does what its script says for that run. */
class ScriptedJob implements ShouldQueue
{
    use Batchable;
    use InteractsWithQueue;
    use Queueable;
    use SerializesModels;

    public string $label = '';
    /** @var list<string> A step for each run, as handle() reads them; past its end the job succeeds. */
    public array $script = [];
    public string $key = '';
    public mixed $user = null;
    public mixed $extra = null;
    protected string $secret = '';

    /** @var list<string> */
    private static array $kept = [];

    public ?int $tries = null;
    public ?int $timeout = null;
    public ?int $maxExceptions = null;
    public ?int $retryUntil = null;
    /** @var int|list<int>|null */
    public int|array|null $backoff = null;

    public function handle(): void
    {
        RunLog::add($this->label . $this->secret . ($this->user ? " for {$this->user->name}" : ''));
        $step = $this->script ? $this->script[RunLog::runsOf($this->label) - 1] ?? '' : '';
        [$action, $amount] = explode(':', "$step:0");
        match ($action) {
            'throw' => throw new RuntimeException("$this->label threw."),
            'fail' => $this->fail(new RuntimeException("$this->label gave up.")),
            'release' => $this->release((int) $amount),
            'sleep' => usleep(1000 * (int) $amount),
            'echo' => $this->makeNoise(),
            'exit' => exit(3),
            'kill' => posix_kill(getmypid(), SIGKILL),
            'hog' => self::$kept[] = str_repeat('x', 1_000_000 * (int) $amount),
            'transaction' => DB::beginTransaction(),
            'delete-exit' => [$this->delete(), exit(3)],
            'transaction-throw' => [DB::beginTransaction(), throw new RuntimeException('Inside a transaction.')],
            'huge' => throw new RuntimeException(str_repeat('é', 9_000_000)),
            'block' => exec('sleep 8'),
            'pid' => print(getmypid()),
            'scoped' => print(app('counter')->append(1) . count(app('counter'))),
            default => null,
        };
    }

    public function failed(Throwable $error): void
    {
        if ($this->key === 'hook') {
            RunLog::add("hook:$this->label");
            sleep((int) $this->extra);
        }
    }

    private function makeNoise(): void
    {
        echo "printed by $this->label\n{\"type\":\"finished\"}\n";
        fwrite(STDOUT, "\0\xff raw\n");
        fwrite(STDERR, "to stderr\n");
    }
}
