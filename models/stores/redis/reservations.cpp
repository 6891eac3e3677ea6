#include "stores/redis/reservations.h"

#include "base/text.h"
#include "stores/redis/payload_text.h"
#include "stores/redis/scripts.h"

#include <QRandomGenerator>

#include <cmath>

namespace qs::redis {
namespace {

double fractionOf(double score) {
    return score - std::floor(score);
}

std::string scoreText(double score) {
    return QByteArray::number(score, 'g', 17).toStdString();
}

} // namespace

void Reservations::offer(const std::string& queue, bool fromHead, const Moment& moment, const CandidateVisitor& visit) {
    constexpr std::int64_t migratedAtOnce = 100;
    constexpr std::int64_t longestPage = 128;
    std::int64_t& passed = m_passed[queue];
    if (fromHead) {
        passed = 0;
        std::erase_if(m_offered, [&](const auto& item) { return item.second.queue == queue; });
    }
    const auto migrate = [&] {
        return runScript(m_keys, scripts::migrate, {{queue, {cat(moment.now), cat(migratedAtOnce)}}})[0].number > 0;
    };
    bool moreMayBeDue = migrate();
    for (std::int64_t count = 8; passed < scriptReach;) {
        const std::vector<Job> rows = m_keys.page(queue, Part::Ready, passed, count);
        for (const Job& row : rows) {
            if (!offerRow(row, passed, moment.now, visit)) {
                return;
            }
            ++passed;
        }
        if (std::ssize(rows) < count) {
            moreMayBeDue = moreMayBeDue && migrate();
            if (!moreMayBeDue) {
                return;
            }
        }
        count = std::min({count * 4, pageSizeAfter(rows), longestPage});
    }
}

bool Reservations::offerRow(const Job& row, std::int64_t index, UnixTime now, const CandidateVisitor& visit) {
    // Of two copies of a job, the second waits until the first is settled.
    const bool isCopy = holds(row.id, now) || m_offered.contains(row.id);
    bool loaded = false;
    const std::function<std::optional<Job>()> load = [&] {
        loaded = true;
        return row;
    };
    const bool goesOn = visit({row.id, row.queue, !isCopy, load});
    if (loaded && goesOn) {
        m_offered[row.id] = {row.queue, row.payload, index};
    }
    return goesOn;
}

std::vector<JobId> Reservations::reserve(std::span<const Order> orders) {
    constexpr std::int64_t slack = 20;
    m_hasReserved = true;
    std::vector<ScriptStep> steps;
    std::map<std::string, std::int64_t> taken;
    for (const auto& [id, now] : orders) {
        const Offered& offered = m_offered.at(id);
        // On a second try the score is the same, by which the script knows what the first one reserved.
        if (!holds(id, now)) {
            const double score = nextScore(now);
            const std::int64_t attempts = readStamps(offered.payload).attempts + 1;
            m_held[id] = {offered.queue, offered.payload, withField(offered.payload, "attempts", cat(attempts)), score};
        }
        const Held& held = m_held.at(id);
        const std::int64_t ahead = std::max<std::int64_t>(0, offered.index - taken[offered.queue]++);
        steps.push_back(
            {held.queue, {held.member, scoreText(held.score), held.original, cat(ahead + slack)}, ahead * 2});
    }
    const std::vector<Reply> results = runScript(m_keys, scripts::reserve, std::move(steps));
    std::vector<JobId> lost;
    for (std::size_t index = 0; index < orders.size(); ++index) {
        if (const JobId id = orders[index].id; results[index].number == 0) {
            m_held.erase(lost.emplace_back(id));
        } else {
            m_horizon.note(HorizonRecords::Event::Reserved, m_held.at(id).queue, m_held.at(id).member);
        }
    }
    m_horizon.flush();
    for (const auto& [queue, count] : taken) {
        m_passed[queue] = std::max<std::int64_t>(0, m_passed[queue] - count);
    }
    m_offered.clear();
    return lost;
}

std::set<JobId> Reservations::stillHeld(std::span<const Claim> claims) {
    if (!m_hasReserved && !claims.empty()) {
        adopt(claims);
    }
    std::vector<Command> questions;
    std::vector<JobId> asked;
    for (const Claim& claim : claims) {
        if (const auto held = m_held.find(claim.id); held != m_held.end()) {
            questions.push_back({"ZSCORE", m_keys.keyOf(held->second.queue, Part::Reserved), held->second.member});
            asked.push_back(claim.id);
        }
    }
    const std::vector<Reply> scores = m_keys.client().readAll(questions);
    std::set<JobId> ours;
    for (std::size_t index = 0; index < asked.size(); ++index) {
        if (fractionOf(scoreOf(scores[index].text)) == fractionOf(m_held[asked[index]].score)) {
            ours.insert(asked[index]);
        } else {
            m_held.erase(asked[index]);
        }
    }
    return ours;
}

void Reservations::change(Step step, std::span<const Order> orders) {
    std::vector<Order> ours;
    std::ranges::copy_if(orders, std::back_inserter(ours), [&](Order order) { return m_held.contains(order.id); });
    if (step == Step::Refund) {
        // The last one claimed goes back to the head first.
        std::ranges::sort(ours, std::greater(), [&](Order order) { return m_held.at(order.id).score; });
    }
    std::vector<ScriptStep> steps;
    for (const Order& order : ours) {
        Held& held = m_held.at(order.id);
        steps.push_back({held.queue, argumentsFor(step, held, order.seconds)});
    }
    const std::array byStep{&scripts::renew, &scripts::release, &scripts::finish, &scripts::refund,
                            &scripts::refundInPlace};
    runScript(m_keys, *byStep.at(static_cast<std::size_t>(step)), std::move(steps));
    for (const Order& order : ours) {
        if (const auto ended = step == Step::Renew ? decltype(m_held)::node_type() : m_held.extract(order.id)) {
            const Held& held = ended.mapped();
            m_horizon.note(step == Step::Finish ? HorizonRecords::Event::Completed : HorizonRecords::Event::Pending,
                           held.queue, step == Step::Finish || step == Step::Release ? held.member : held.original);
        }
    }
    m_horizon.flush();
}

Command Reservations::argumentsFor(Step step, Held& held, std::int64_t seconds) const {
    switch (step) {
    case Step::Renew:
        held.score = static_cast<double>(seconds + m_keys.settings().retryAfter) + fractionOf(held.score);
        return {held.member, scoreText(held.score)};
    case Step::Release:
        return {held.member, scoreText(held.score), cat(m_keys.settings().now() + seconds)};
    case Step::Finish:
        return {held.member};
    default:
        return {held.member, scoreText(held.score), held.original};
    }
}

double Reservations::nextScore(UnixTime now) {
    // A double holds this many fractions of a Unix time exactly.
    constexpr int fractions = 1 << 20;
    if (std::exchange(m_scoredAt, now) != now || m_fraction == fractions - 1) {
        m_fraction = QRandomGenerator::global()->bounded(fractions / 2);
        // The reservations of jobs that timed out are never settled.
        std::erase_if(m_held, [&](const auto& item) { return item.second.score < static_cast<double>(now - 86'400); });
    }
    return static_cast<double>(now + m_keys.settings().retryAfter) + (++m_fraction / double{fractions});
}

bool Reservations::holds(JobId id, UnixTime now) const {
    const auto held = m_held.find(id);
    return held != m_held.end() && held->second.score > static_cast<double>(now);
}

/// Takes over the reservations of a worker that crashed. Those of queue:work have whole scores.
void Reservations::adopt(std::span<const Claim> claims) {
    for (const Job& row : m_reader.reserved()) {
        const auto claim = std::ranges::find(claims, row.id, &Claim::id);
        const double score = scoreOf(Spot::of(row).score);
        if (claim != claims.end() && claim->matches(row.attempts, row.reservedAt) && fractionOf(score) != 0) {
            m_held[row.id] = {row.queue, withField(row.payload, "attempts", cat(row.attempts - 1)), row.payload, score};
        }
    }
}

} // namespace qs::redis
