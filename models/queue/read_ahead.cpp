#include "queue/read_ahead.h"

#include <QThreadPool>

#include <future>

namespace qs {

void scanAhead(JobList& list, Scan scan, const std::function<SliceEnding(std::vector<Job>&)>& digest) {
    constexpr int slicesInThisThread = 4;
    std::vector<Job> digested;
    std::future<SliceEnding> pending;
    bool wanted = true;
    const auto end = [&](const SliceEnding& ending) { return wanted = wanted && (!ending || ending()); };
    // Declared last, so that an exception waits for the digest before it unwinds what that uses.
    QThreadPool helper;
    helper.setMaxThreadCount(1);
    // A narrowed scan may go a long way to its next slice, and a hit must not wait for that.
    if (scan.progress) {
        scan.progress = [&, progress = scan.progress](double share) {
            if (pending.valid() && pending.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
                end(pending.get());
            }
            progress(share);
        };
    }
    int slices = 0;
    list.scan(scan, [&](std::vector<Job>& slice) {
        if (++slices <= slicesInThisThread) {
            return end(digest(slice));
        }
        const SliceEnding earlier = pending.valid() ? pending.get() : nullptr;
        digested.swap(slice);
        const auto next = std::make_shared<std::packaged_task<SliceEnding()>>([&] { return digest(digested); });
        pending = next->get_future();
        helper.start([next] { (*next)(); });
        return end(earlier);
    });
    if (pending.valid()) {
        end(pending.get());
    }
}

} // namespace qs
