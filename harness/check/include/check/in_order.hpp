// Work on many threads whose result is that of one.
#pragma once

#include <algorithm>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <vector>

namespace lockstep {

/// Each thread calls `make_worker()` once, and the worker on some of the jobs 0 to `jobs` - 1. `fold` gets the results
/// one at a time, in the order of the jobs, until it returns false. A job's exception is thrown when its turn comes.
template <class MakeWorker, class Fold>
void run_in_order(std::size_t jobs, unsigned threads, const MakeWorker& make_worker, const Fold& fold) {
    using Worker = std::invoke_result_t<MakeWorker>;
    struct Finished {
        std::optional<std::invoke_result_t<Worker&, std::size_t>> result;
        std::exception_ptr error;
    };
    std::mutex mutex;
    std::map<std::size_t, Finished> waiting;
    std::size_t started = 0;
    std::size_t folded = 0;
    std::exception_ptr error;

    const auto fold_what_is_due = [&] {
        while (folded < jobs && waiting.contains(folded)) {
            auto next = waiting.extract(folded++);
            error = next.mapped().error;
            if (error || !fold(std::move(*next.mapped().result))) {
                jobs = folded;
            }
        }
    };
    const auto work = [&] {
        std::optional<Worker> worker;
        std::unique_lock lock(mutex);
        while (started < jobs) {
            const std::size_t job = started++;
            lock.unlock();
            Finished finished;
            try {
                finished.result.emplace((worker ? *worker : worker.emplace(make_worker()))(job));
            } catch (...) {
                finished.error = std::current_exception();
            }
            lock.lock();
            try {
                waiting.emplace(job, std::move(finished));
                fold_what_is_due();
            } catch (...) {
                error = std::current_exception();
                jobs = 0;
            }
        }
    };
    {
        std::vector<std::jthread> others;
        const std::size_t wanted = std::min<std::size_t>(threads, jobs);
        try {
            while (others.size() + 1 < wanted) {
                others.emplace_back(work);
            }
        } catch (const std::system_error&) {
            // The threads that did start come to the same result.
        }
        work();
    }
    if (error) {
        std::rethrow_exception(error);
    }
}

}  // namespace lockstep
