// Threads that wait between many short rounds of work.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace lockstep {

class ThreadPool {
public:
    /// The caller is one of them.
    explicit ThreadPool(std::size_t threads);

    /// Returns when jobs 0 to `jobs` - 1 are done, or throws what one of them threw.
    void run(std::size_t jobs, const std::function<void(std::size_t)>& work);

private:
    void help(const std::stop_token& stop);
    void take_jobs(std::unique_lock<std::mutex>& lock);

    std::mutex mutex_;
    std::condition_variable_any posted_;
    std::condition_variable finished_;
    const std::function<void(std::size_t)>* work_ = nullptr;
    std::size_t jobs_ = 0;
    std::size_t started_ = 0;
    std::atomic<std::size_t> unfinished_ = 0;
    std::atomic<std::size_t> rounds_ = 0;
    std::exception_ptr error_;
    std::vector<std::jthread> helpers_;
};

}  // namespace lockstep
