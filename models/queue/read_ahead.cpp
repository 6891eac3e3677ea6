#include "queue/read_ahead.h"

#include <QThreadPool>

#include <future>

namespace qs {

void scanAhead(JobList& list, const Scan& scan, const SliceVisitor& visit) {
    constexpr int slicesInThisThread = 4;
    std::vector<Job> visited;
    std::future<bool> wanted;
    // Declared last, so that an exception waits for the visit before it unwinds what that uses.
    QThreadPool helper;
    helper.setMaxThreadCount(1);
    int slices = 0;
    list.scan(scan, [&](std::vector<Job>& slice) {
        if (++slices <= slicesInThisThread) {
            return visit(slice);
        }
        if (wanted.valid() && !wanted.get()) {
            return false;
        }
        visited.swap(slice);
        const auto next = std::make_shared<std::packaged_task<bool()>>([&] { return visit(visited); });
        wanted = next->get_future();
        helper.start([next] { (*next)(); });
        return true;
    });
    if (wanted.valid()) {
        wanted.get();
    }
}

} // namespace qs
