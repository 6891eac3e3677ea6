#include "actions/change_log.h"

#include "base/error.h"
#include "base/text.h"

#include <QtEndian>

#include <sys/file.h>
#include <unistd.h>

#include <array>

namespace qs {
namespace {

constexpr std::string_view changeLogHeader = "queuescope changes 1\n";

/// The step's state, its number, and the length of the change that follows.
using RecordHead = std::array<quint32_le, 3>;

} // namespace

ChangeLog::ChangeLog(const std::string& path) : m_file(toQString(path)) {}

std::unique_ptr<ChangeLog> ChangeLog::open(const std::string& path, bool create) {
    std::unique_ptr<ChangeLog> log(new ChangeLog(path));
    QFile& file = log->m_file;
    if (!file.open(QIODevice::ReadWrite | QIODevice::Unbuffered |
                       (create ? QIODevice::NewOnly : QIODevice::ExistingOnly),
                   QFile::ReadOwner | QFile::WriteOwner)) {
        throw Error(cat(path, " cannot be opened: ", file.errorString().toStdString(), '.'));
    }
    // Another process may be looking whether a new file is in use.
    if (flock(file.handle(), create ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) {
        return nullptr;
    }
    log->index();
    return log;
}

void ChangeLog::index() {
    const std::string header = m_file.read(std::ssize(changeLogHeader)).toStdString();
    if (!changeLogHeader.starts_with(header)) {
        throw Error(cat(m_file.fileName().toStdString(), " is not in a format that this Queuescope reads."));
    }
    qint64 end = header == changeLogHeader ? m_file.pos() : 0;
    for (RecordHead head{}; m_file.read(reinterpret_cast<char*>(head.data()), sizeof head) == sizeof head;
         end = m_file.pos()) {
        const auto [state, step, length] = std::array<quint32, 3>{head[0], head[1], head[2]};
        if (state == 0 || step > m_steps.size() || m_file.pos() + length > m_file.size()) {
            break;
        }
        Step& entry = step == m_steps.size() ? m_steps.emplace_back() : m_steps[step];
        entry.state = static_cast<State>(state);
        if (length > 0) {
            entry.parts.emplace_back(m_file.pos(), length);
        }
        m_file.seek(m_file.pos() + length);
    }
    // A crash can cut the last record short.
    if (end < m_file.size()) {
        m_file.resize(end);
    }
}

void ChangeLog::append(State state, std::size_t step, std::string_view body) {
    const qint64 end = m_file.size();
    const RecordHead head{quint32_le(static_cast<quint32>(state)), quint32_le(static_cast<quint32>(step)),
                          quint32_le(static_cast<quint32>(body.size()))};
    const std::string record = cat(end == 0 ? changeLogHeader : "",
                                   std::string_view(reinterpret_cast<const char*>(head.data()), sizeof head), body);
    // A mark that a power cut loses is worked out again from the database.
    const bool mustLast = !body.empty() || state == State::Undoing;
    if (!m_file.seek(end) || m_file.write(record.data(), std::ssize(record)) != std::ssize(record) ||
        (mustLast && fdatasync(m_file.handle()) != 0)) {
        const std::string cause = m_file.errorString().toStdString();
        m_file.resize(end);
        throw Error(cat("The rows cannot be saved for undo in ", m_file.fileName().toStdString(), ": ", cause, '.'),
                    "They were left as they are. Free some space, or set XDG_STATE_HOME.");
    }
}

void ChangeLog::save(const Change& change) {
    const std::string body = change.encode();
    append(State::Open, m_steps.size() - (hasOpenStep() ? 1 : 0), body);
    (hasOpenStep() ? m_steps.back() : m_steps.emplace_back())
        .parts.emplace_back(m_file.size() - std::ssize(body), body.size());
}

void ChangeLog::mark(std::size_t step, State state) {
    append(state, step, {});
    m_steps.at(step).state = state;
}

Change ChangeLog::read(std::size_t step) {
    std::optional<Change> whole;
    for (const auto& [offset, length] : m_steps.at(step).parts) {
        m_file.seek(offset);
        Change part = Change::decode(m_file.read(length).toStdString());
        whole ? whole->merge(std::move(part)) : static_cast<void>(whole = std::move(part));
    }
    return std::move(whole).value_or(Change());
}

} // namespace qs
