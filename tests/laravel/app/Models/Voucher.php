<?php

declare(strict_types=1);

namespace App\Models;

use Illuminate\Database\Eloquent\Model;

/** Departs from every convention. */
class Voucher extends Model
{
    /** @var string */
    protected $table = 'gift_cards';

    /** @var string */
    protected $primaryKey = 'code';

    /** @var string */
    protected $keyType = 'string';
}
