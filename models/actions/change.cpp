#include "actions/change.h"

#include "base/error.h"

#include <QDataStream>
#include <QIODevice>

#include <zstd.h>

namespace qs {
namespace {

/// Writes or reads, so that each record's fields are listed once. Their order is the stored format.
template <bool Writes>
class Archive {
public:
    explicit Archive(QByteArray& bytes) : m_stream(&bytes, Writes ? QIODevice::WriteOnly : QIODevice::ReadOnly) {}

    void all(auto&... fields) { (one(fields), ...); }

private:
    template <typename Field>
    using Ref = std::conditional_t<Writes, const Field&, Field&>;

    std::int64_t number(std::int64_t value) {
        qint64 stored = value;
        Writes ? m_stream << stored : m_stream >> stored;
        return stored;
    }

    template <typename Number>
        requires std::is_integral_v<Number> || std::is_enum_v<Number>
    void one(Number& value) {
        const std::int64_t stored = number(static_cast<std::int64_t>(value));
        if constexpr (!Writes) {
            value = static_cast<Number>(stored);
        }
    }

    void one(Ref<std::string> text) {
        const auto size = static_cast<int>(number(std::ssize(text)));
        if constexpr (Writes) {
            m_stream.writeRawData(text.data(), size);
        } else {
            text.resize(static_cast<std::size_t>(size));
            m_stream.readRawData(text.data(), size);
        }
    }

    template <typename List>
        requires requires(List list) {
            list.front();
            list.capacity();
        } && (!std::is_convertible_v<List, std::string>)
    void one(List& list) {
        const auto size = static_cast<std::size_t>(number(std::ssize(list)));
        if constexpr (!Writes) {
            list.resize(size);
        }
        for (auto& item : list) {
            one(item);
        }
    }

    template <typename Optional>
        requires requires(Optional optional) { optional.has_value(); }
    void one(Optional& optional) {
        if (number(optional ? 1 : 0) != 0) {
            if constexpr (!Writes) {
                optional.emplace();
            }
            one(*optional);
        }
    }

    void one(Ref<Failure> failure) { all(failure.uuid, failure.connection, failure.exception, failure.failedAt); }
    void one(Ref<Job> job) {
        all(job.id, job.queue, job.payload, job.attempts, job.reservedAt, job.availableAt, job.createdAt, job.failure,
            job.storeData);
    }
    void one(Ref<Lock> lock) { all(lock.key, lock.owner, lock.expiration); }
    void one(Ref<Batch> batch) {
        all(batch.id, batch.name, batch.total, batch.pending, batch.failed, batch.failedUuids, batch.options,
            batch.createdAt, batch.cancelledAt, batch.finishedAt);
    }
    void one(Ref<Change::AlteredBatch> altered) { all(altered.before, altered.after); }
    void one(Ref<Change> change) {
        all(change.kind, change.removed, change.witness, change.spared, change.placed, change.retried,
            change.pushConfirmed, change.releasedLocks, change.removedBatches, change.alteredBatches);
    }

    QDataStream m_stream;
};

} // namespace

bool Change::isUndoable() const {
    return !removed.empty() || !placed.empty() || !releasedLocks.empty() || !removedBatches.empty() ||
           !alteredBatches.empty();
}

void Change::merge(Change later) {
    const auto append = [&]<typename List>(List Change::* list) {
        std::ranges::move(later.*list, std::back_inserter(this->*list));
    };
    append(&Change::removed);
    append(&Change::spared);
    append(&Change::placed);
    append(&Change::retried);
    append(&Change::releasedLocks);
    append(&Change::removedBatches);
    append(&Change::alteredBatches);
    pushConfirmed = pushConfirmed || later.pushConfirmed;
}

std::string Change::encode() const {
    QByteArray plain;
    Archive<true>(plain).all(*this);
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    const auto plainSize = static_cast<std::size_t>(plain.size());
    QByteArray packed(static_cast<qsizetype>(ZSTD_compressBound(plainSize)), Qt::Uninitialized);
    const std::size_t size = ZSTD_compress2(context.get(), packed.data(), static_cast<std::size_t>(packed.size()),
                                            plain.constData(), plainSize);
    if (ZSTD_isError(size) != 0) {
        throw Error(std::string("The rows cannot be saved for undo: ") + ZSTD_getErrorName(size) + '.');
    }
    return {packed.constData(), size};
}

Change Change::decode(std::string_view bytes) {
    constexpr unsigned long long mostBytes = 4'000'000'000;
    const unsigned long long size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
    QByteArray plain(size > mostBytes ? 0 : static_cast<qsizetype>(size), Qt::Uninitialized);
    if (size > mostBytes || ZSTD_decompress(plain.data(), size, bytes.data(), bytes.size()) != size) {
        throw Error("The saved rows are damaged.");
    }
    Change change;
    Archive<false>(plain).all(change);
    return change;
}

} // namespace qs
