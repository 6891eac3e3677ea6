<?php

declare(strict_types=1);

namespace Queuescope;

use Illuminate\Database\Eloquent\Model;
use Illuminate\Database\Eloquent\Relations\Relation;

/** Says where models keep their rows. It runs no query. */
final class ModelTables
{
    /**
     * @param list<string> $names classes, or their morph aliases
     * @return list<array{table: string, key: string, connection: ?string}|null> null for what is no model
     */
    public static function answer(object $app, array $names): array
    {
        return array_map(static function (string $name): ?array {
            $class = Relation::getMorphedModel($name) ?? $name;
            if (!is_subclass_of($class, Model::class)) {
                return null;
            }
            $model = new $class();

            return [
                'table' => $model->getTable(),
                'key' => $model->getKeyName(),
                'connection' => $model->getConnectionName(),
            ];
        }, $names);
    }
}
