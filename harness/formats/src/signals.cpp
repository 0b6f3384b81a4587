#include "formats/signals.hpp"

#include <atomic>
#include <csignal>
#include <mutex>
#include <set>

#include <unistd.h>

namespace lockstep {
namespace {

std::atomic<int> pending_signal;
std::atomic<int> holding_threads;
std::atomic<bool> stop_requested;
thread_local int holds = 0;

// It changes only under an Uninterrupted, so a handler never sees it half changed.
std::set<const Leftover*> leftovers;
std::mutex leftovers_mutex;

[[noreturn]] void wait_for_the_end() {
    for (;;) {
        pause();
    }
}

[[noreturn]] void end_the_program() {
    static std::atomic<bool> ending;
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    if (!ending.exchange(true)) {
        for (const Leftover* leftover : leftovers) {
            leftover->clear_away();
        }
        std::signal(pending_signal, SIG_DFL);
        sigdelset(&signals, pending_signal);
        pthread_sigmask(SIG_SETMASK, &signals, nullptr);
        raise(pending_signal);
    }
    wait_for_the_end();
}

extern "C" void on_fatal_signal(int number) {
    if (int none = 0; pending_signal.compare_exchange_strong(none, number) && holding_threads == 0) {
        end_the_program();
    }
}

extern "C" void on_stop_signal(int /*number*/) {
    stop_requested = true;
}

/// A signal that is ignored, or that a search or Python handles, does not end the program.
void handle_fatal_signals() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGXFSZ}) {
        struct sigaction action {};
        sigaction(number, nullptr, &action);
        if (action.sa_handler == SIG_DFL) {
            action.sa_handler = on_fatal_signal;
            action.sa_flags = SA_RESTART;
            sigaction(number, &action, nullptr);
        }
    }
}

void let_go() {
    if (--holding_threads == 0 && pending_signal != 0) {
        end_the_program();
    }
}

void enrol(const Leftover* leftover) {
    const Uninterrupted whole;
    const std::scoped_lock lock(leftovers_mutex);
    leftovers.insert(leftover);
}

}  // namespace

Uninterrupted::Uninterrupted() {
    if (holds++ != 0) {
        return;
    }
    ++holding_threads;
    if (pending_signal != 0) {
        let_go();
        wait_for_the_end();
    }
    handle_fatal_signals();
}

Uninterrupted::~Uninterrupted() {
    if (--holds == 0) {
        let_go();
    }
}

Leftover::Leftover(pid_t process_group) : group_(process_group) {
    enrol(this);
}

Leftover::Leftover(const std::filesystem::path& file) : file_(file), folder_(file.parent_path()) {
    enrol(this);
}

Leftover::~Leftover() {
    const Uninterrupted whole;
    const std::scoped_lock lock(leftovers_mutex);
    leftovers.erase(this);
}

void Leftover::clear_away() const {
    if (group_ != 0) {
        kill(-group_, SIGKILL);
    } else {
        unlink(file_.c_str());
        rmdir(folder_.c_str());
    }
}

StopRequest::StopRequest() {
    stop_requested = false;
    on_interrupt_ = std::signal(SIGINT, on_stop_signal);
    on_terminate_ = std::signal(SIGTERM, on_stop_signal);
}

StopRequest::~StopRequest() {
    std::signal(SIGINT, on_interrupt_);
    std::signal(SIGTERM, on_terminate_);
}

bool StopRequest::came() {
    return stop_requested;
}

}  // namespace lockstep
