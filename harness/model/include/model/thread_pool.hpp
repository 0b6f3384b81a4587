// The one pool of threads. They wait between rounds of work, which may be many and short.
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
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool();

    /// Returns when jobs 0 to `jobs` - 1 are done, or throws what one of them threw.
    void run(std::size_t jobs, const std::function<void(std::size_t)>& work);

private:
    void help();
    void take_jobs(std::unique_lock<std::mutex>& lock);

    std::mutex mutex_;
    std::condition_variable posted_;
    std::condition_variable finished_;
    const std::function<void(std::size_t)>* work_ = nullptr;
    std::size_t jobs_ = 0;
    std::size_t started_ = 0;
    std::atomic<std::size_t> unfinished_ = 0;
    std::atomic<std::size_t> rounds_ = 0;
    std::exception_ptr error_;
    bool closing_ = false;
    std::vector<std::thread> helpers_;
};

}  // namespace lockstep
