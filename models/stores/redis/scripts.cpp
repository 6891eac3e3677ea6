#include "stores/redis/scripts.h"

#include "base/error.h"
#include "base/text.h"

namespace qs::redis {

const Script scripts::add{"member, part, score", R"(
    if score == '' then
        append(ready, notify, member)
        return call('llen', ready) - 1
    end
    call('zadd', sets[part], score, member)
    return call('zrank', sets[part], member))"};

const Script scripts::take{"member, from, where, span, target", R"(
    local set, direction, index = sets[from], from == 'tail' and -1 or 1, nil
    if set then
        if tonumber(call('zscore', set, member)) ~= tonumber(where) then return 0 end
    elseif from == 'middle' then
        local first = math.max(0, where - span)
        for offset, other in ipairs(call('lrange', ready, first, where)) do
            if other == member then index = first + offset - 1 end
        end
        if not index then return 0 end
    elseif not call('lpos', ready, member, 'rank', direction, 'maxlen', span) then
        return 0
    end
    if target == 'ready' then
        append(KEYS[5] or ready, KEYS[8] or notify, member)
    elseif target ~= '' then
        call('zadd', KEYS[6] or delayed, target, member)
        if set == (KEYS[6] or delayed) then return 1 end
    end
    if set then return call('zrem', set, member) end
    call('lpop', notify)
    if not index then return call('lrem', ready, direction, member) end
    local last = call('lindex', ready, -1)
    call('lset', ready, index, last)
    call('rpop', ready)
    return {last, index})"};

const Script scripts::migrate{"now, most", R"(
    local moved, bytes = 0, 0
    for _, set in ipairs({delayed, reserved}) do
        while moved < tonumber(most) and bytes < 250000 do
            local member = call('zrangebyscore', set, '-inf', now, 'limit', 0, 1)[1]
            if not member then break end
            append(ready, notify, member)
            call('zrem', set, member)
            moved, bytes = moved + 1, bytes + #member
        end
    end
    return moved)"};

const Script scripts::reserve{"member, score, original, span", R"(
    if call('zscore', reserved, member) then return holds(member, score) and 1 or 0 end
    if not call('lpos', ready, original, 'maxlen', span) then return 0 end
    call('zadd', reserved, score, member)
    call('lpop', notify)
    return call('lrem', ready, 1, original))"};

const Script scripts::renew{"member, score", R"(
    return holds(member, score) and call('zadd', reserved, score, member) or 0)"};

const Script scripts::release{"member, score, due", R"(
    if not holds(member, score) then return 0 end
    call('zadd', delayed, due, member)
    return call('zrem', reserved, member))"};

const Script scripts::finish{"member", R"(
    return call('zrem', reserved, member))"};

const Script scripts::refund{"member, score, original", R"(
    if not holds(member, score) then return 0 end
    call('lpush', ready, original)
    call('rpush', notify, 1)
    return call('zrem', reserved, member))"};

const Script scripts::refundInPlace{"member, score, original", R"(
    if not holds(member, score) then return 0 end
    call('zadd', reserved, score, original)
    return call('zrem', reserved, member))"};

namespace {

std::string sourceOf(const Script& script) {
    const std::size_t count = split(script.parameters, ',').size();
    return cat(R"(local call, ready, delayed, reserved, notify = redis.call, KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local sets = {delayed = delayed, reserved = reserved}
local function append(list, bell, member) call('rpush', list, member) call('rpush', bell, 1) end
local function holds(member, score)
    local present = call('zscore', reserved, member)
    return present and present % 1 == score % 1
end
local function step()",
               script.parameters, ')', script.body, "\nend\nlocal results = {}\nfor first = 1, #ARGV, ", count,
               " do results[#results + 1] = step(unpack(ARGV, first, first + ", count - 1, ")) end\nreturn results");
}

/// In members passed over: the calls of a step, and copying its arguments into Lua.
std::int64_t wholeCostOf(const ScriptStep& step) {
    std::int64_t cost = step.cost + 80;
    std::ranges::for_each(step.arguments, [&](const std::string& word) { cost += std::ssize(word) / 40; });
    return cost;
}

} // namespace

std::vector<Reply> runScript(const QueueKeys& keys, const Script& script, std::vector<ScriptStep> steps) {
    std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> byQueues;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        byQueues[{steps[index].queue, steps[index].destination}].push_back(index);
    }
    std::vector<Reply> results(steps.size());
    for (const auto& [queues, positions] : byQueues) {
        Command start{"EVAL", sourceOf(script), queues.second.empty() ? "4" : "8"};
        std::ranges::move(keys.allKeysOf(queues.first), std::back_inserter(start));
        if (!queues.second.empty()) {
            std::ranges::move(keys.allKeysOf(queues.second), std::back_inserter(start));
        }
        for (auto next = positions.begin(); next != positions.end();) {
            Command command = start;
            auto first = next;
            for (std::int64_t cost = 0;
                 next != positions.end() && ((cost += wholeCostOf(steps[*next])) <= scriptReach || next == first);
                 ++next) {
                std::ranges::move(steps[*next].arguments, std::back_inserter(command));
            }
            Reply answer = keys.client().change(command);
            if (std::ssize(answer.items) != next - first) {
                throw StoreError(keys.client().address().text() + ": The answer makes no sense.");
            }
            std::ranges::for_each(answer.items, [&](Reply& result) { results[*first++] = std::move(result); });
        }
    }
    return results;
}

} // namespace qs::redis
