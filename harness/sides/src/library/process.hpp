// A library runs in a forked copy of lockstep. Nothing else survives every way in which C can fail, keeps a wild write
// or a changed rounding mode from the side that it is compared with, and gives each thread its own globals.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>

#include <sys/types.h>

#include "library/message.hpp"

namespace lockstep::library {

/// Shared memory: how many cases of a request are done. It outlives a crash.
using Progress = std::atomic<std::size_t>;

/// The child's end.
struct Line {
    int socket;
    Progress* progress;

    /// False once lockstep has no more to ask.
    bool receive(Message& request) const;
    void send(Message& reply) const;
};

/// For the thread that made it, with which the child dies.
class Process {
public:
    /// The child has no input, and what it prints goes to standard error.
    Process(const std::function<void(Line)>& child, std::chrono::seconds deadline);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    void send(Message& request);
    /// Throws Error, with the cause alone, once the child has ended or has spent the deadline on one case.
    void receive(Message& reply);

    std::size_t cases_done() const { return *progress_; }

private:
    struct Unmap {
        void operator()(Progress* progress) const;
    };

    /// Called whenever the socket has stood still. Sets `ending_` if the child is gone or late.
    bool keep_waiting(bool hung_up);
    void kill_child() const;

    std::chrono::seconds deadline_;
    std::unique_ptr<Progress, Unmap> progress_;
    std::size_t last_progress_ = 0;
    std::chrono::milliseconds stalled_{};
    int socket_ = -1;
    pid_t child_ = 0;
    std::string ending_;
};

}  // namespace lockstep::library
