#include "model/thread_pool.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace lockstep {
namespace {

/// The wait between two rounds is usually shorter than it takes to wake a thread that sleeps.
void linger(std::unique_lock<std::mutex>& lock, const auto& is_over) {
    using Clock = std::chrono::steady_clock;
    lock.unlock();
    for (const auto until = Clock::now() + std::chrono::microseconds(200); !is_over() && Clock::now() < until;) {
    }
    lock.lock();
}

}  // namespace

ThreadPool::ThreadPool(std::size_t threads) {
    try {
        while (helpers_.size() + 1 < threads) {
            helpers_.emplace_back([this] { help(); });
        }
    } catch (const std::exception&) {
        // The threads that did start come to the same result.
    }
}

ThreadPool::~ThreadPool() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    posted_.notify_all();
    std::ranges::for_each(helpers_, &std::thread::join);
}

void ThreadPool::run(std::size_t jobs, const std::function<void(std::size_t)>& work) {
    std::unique_lock lock(mutex_);
    work_ = &work;
    jobs_ = jobs;
    unfinished_ = jobs;
    started_ = 0;
    if (jobs > 1) {
        ++rounds_;
        posted_.notify_all();
    }
    take_jobs(lock);
    const auto is_done = [&] { return unfinished_ == 0; };
    linger(lock, is_done);
    finished_.wait(lock, is_done);
    if (error_) {
        std::rethrow_exception(std::exchange(error_, nullptr));
    }
}

void ThreadPool::help() {
    std::unique_lock lock(mutex_);
    while (!closing_) {
        posted_.wait(lock, [&] { return started_ < jobs_ || closing_; });
        take_jobs(lock);
        linger(lock, [&, round = rounds_.load()] { return rounds_ != round; });
    }
}

void ThreadPool::take_jobs(std::unique_lock<std::mutex>& lock) {
    while (started_ < jobs_) {
        const std::size_t job = started_++;
        lock.unlock();
        std::exception_ptr error;
        try {
            (*work_)(job);
        } catch (...) {
            error = std::current_exception();
        }
        lock.lock();
        error_ = error_ ? error_ : error;
        if (--unfinished_ == 0) {
            finished_.notify_one();
        }
    }
}

}  // namespace lockstep
