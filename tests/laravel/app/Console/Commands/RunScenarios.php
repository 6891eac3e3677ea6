<?php

declare(strict_types=1);

namespace App\Console\Commands;

use App\Services\Descriptions;
use App\Services\RunLog;
use Illuminate\Console\Command;
use Illuminate\Queue\Events\JobFailed;
use Illuminate\Queue\Events\JobProcessing;
use Illuminate\Queue\WorkerOptions;
use Illuminate\Support\Carbon;
use Illuminate\Support\Facades\Cache;
use Illuminate\Support\Facades\DB;
use Illuminate\Support\Facades\Event;
use Illuminate\Support\Facades\Facade;
use PDO;

/**
 * Laravel's half of the differential test. For scenario N it leaves N-start.sqlite (after the dispatch),
 * N-end.sqlite and N.log. Time stands still except between rounds.
 */
class RunScenarios extends Command
{
    /** @var string */
    protected $signature = 'scenarios:run {file} {start : The Unix time at which each begins}';

    private bool $tookJob = false;

    public function handle(): void
    {
        require base_path('bootstrap/frozen_time.php');
        Event::listen(JobProcessing::class, function (): void {
            $this->tookJob = true;
        });
        // queue:work registers this listener; the Worker alone records nothing.
        Event::listen(JobFailed::class, function (JobFailed $event): void {
            $job = $event->job;
            app('queue.failer')->log($event->connectionName, $job->getQueue(), $job->getRawBody(), $event->exception);
        });
        config(['logging.channels.single.level' => 'emergency']);

        foreach (json_decode((string) file_get_contents($this->argument('file')), true) as $number => $scenario) {
            $this->runScenario($number, $scenario);
        }
    }

    /** @param array<string, mixed> $scenario */
    private function runScenario(int $number, array $scenario): void
    {
        $now = (int) $this->argument('start');
        Carbon::setTestNow(Carbon::createFromTimestamp($now));
        RunLog::$file = "$number.log";
        touch(base_path(RunLog::$file));
        $file = base_path("$number-end.sqlite");
        copy(database_path('database.sqlite'), $file);
        DB::connection()->setPdo(new PDO("sqlite:$file"))->statement('PRAGMA synchronous = OFF');

        foreach ($scenario['locks'] as $name => $seconds) {
            Cache::lock($name, $seconds)->get();
        }
        foreach ($scenario['work'] as $work) {
            // A dropped duplicate leaves its lock's key in the Context, for later jobs to inherit and wrongly free.
            app()->forgetScopedInstances();
            Facade::clearResolvedInstances();
            Descriptions::dispatch($work);
        }
        DB::table('users')->where('id', 3)->delete();
        copy($file, base_path("$number-start.sqlite"));

        foreach ($scenario['rounds'] as $round) {
            Carbon::setTestNow(Carbon::createFromTimestamp($now += $round['wait']));
            if ($round['retry']) {
                $this->retryFailures();
            }
            $this->workUntilEmpty($scenario);
        }
    }

    private function retryFailures(): void
    {
        $failures = DB::table('failed_jobs')
            ->where('payload', 'like', '%"retryUntil":null%')
            ->where('exception', 'not like', '%ModelNotFound%')
            ->orderBy('id');
        $this->callSilently('queue:retry', ['id' => $failures->pluck('uuid')->all()]);
    }

    /** @param array<string, mixed> $scenario */
    private function workUntilEmpty(array $scenario): void
    {
        $options = new WorkerOptions();
        $options->sleep = 0;
        $options->maxTries = $scenario['tries'];
        $options->backoff = $scenario['backoff'];
        do {
            $this->tookJob = false;
            app()->forgetScopedInstances();
            app('queue.worker')->setCache(Cache::store())->runNextJob('database', 'high,default,low', $options);
        } while ($this->tookJob);
    }
}
