// Work on many threads whose result is that of one.
#pragma once

#include <algorithm>
#include <exception>
#include <map>
#include <mutex>
#include <optional>

#include "model/thread_pool.hpp"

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
    const auto work = [&](std::size_t /*thread*/) {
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
    const std::size_t wanted = std::clamp<std::size_t>(jobs, 1, threads);
    ThreadPool(wanted).run(wanted, work);
    if (error) {
        std::rethrow_exception(error);
    }
}

}  // namespace lockstep
