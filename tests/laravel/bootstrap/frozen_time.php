<?php

declare(strict_types=1);

// Locks and batches call time() in some versions. These shadow it, so that they follow Carbon's test clock too.

namespace Illuminate\Cache {
    function time(): int
    {
        return now()->getTimestamp();
    }
}

namespace Illuminate\Bus {
    function time(): int
    {
        return now()->getTimestamp();
    }
}
