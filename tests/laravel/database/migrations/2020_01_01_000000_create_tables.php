<?php

declare(strict_types=1);

use Illuminate\Database\Migrations\Migration;
use Illuminate\Database\Schema\Blueprint;
use Illuminate\Support\Facades\DB;
use Illuminate\Support\Facades\Schema;

return new class extends Migration {
    public function up(): void
    {
        // The queue's and the cache's tables come from the framework's own stubs, whatever its version.
        $framework = dirname((string) (new ReflectionClass(Illuminate\Queue\Worker::class))->getFileName(), 2);
        $stubs = [
            'jobs' => 'Queue/Console/stubs/jobs.stub',
            'failed_jobs' => 'Queue/Console/stubs/failed_jobs.stub',
            'job_batches' => 'Queue/Console/stubs/batches.stub',
            'cache' => 'Cache/Console/stubs/cache.stub',
        ];
        foreach ($stubs as $table => $stub) {
            $source = str_replace('{{table}}', $table, (string) file_get_contents("$framework/$stub"));
            $file = storage_path("framework/$table.php");
            file_put_contents($file, preg_replace('/^class \S+ (.*})/ms', 'return new class $1;', $source));
            (require $file)->up();
        }

        Schema::create('users', function (Blueprint $table): void {
            $table->id();
            $table->string('name');
        });
        DB::table('users')->insert([['name' => 'first'], ['name' => 'second'], ['name' => 'third']]);
    }
};
