// What Ctrl-C, a scheduler's SIGTERM or a closed pipe must not cut short, and must not leave behind.
#pragma once

#include <filesystem>

#include <sys/types.h>

namespace lockstep {

/// While one exists, on any thread, a signal that would end the program waits.
class Uninterrupted {
public:
    Uninterrupted();
    Uninterrupted(const Uninterrupted&) = delete;
    Uninterrupted& operator=(const Uninterrupted&) = delete;
    ~Uninterrupted();
};

/// While it exists, such a signal first kills a process group, or removes a file and then its folder if that is empty.
class Leftover {
public:
    explicit Leftover(pid_t process_group);
    explicit Leftover(const std::filesystem::path& file);
    Leftover(const Leftover&) = delete;
    Leftover& operator=(const Leftover&) = delete;
    ~Leftover();

    /// Safe in a signal handler.
    void clear_away() const;

private:
    pid_t group_ = 0;
    std::filesystem::path file_;
    std::filesystem::path folder_;
};

/// While it exists, Ctrl-C and SIGTERM only ask for the work to stop.
class StopRequest {
public:
    StopRequest();
    StopRequest(const StopRequest&) = delete;
    StopRequest& operator=(const StopRequest&) = delete;
    ~StopRequest();

    /// Since the latest one was made.
    static bool came();

private:
    void (*on_interrupt_)(int);
    void (*on_terminate_)(int);
};

}  // namespace lockstep
