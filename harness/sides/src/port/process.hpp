// A port's process: how it starts, how long it may take, and how it ends.
#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "formats/signals.hpp"

namespace lockstep {

inline constexpr std::size_t longest_line = std::size_t{16} << 20U;
/// The number under which a child finds the file that it shares with lockstep.
inline constexpr int shared_descriptor = 3;

class Descriptor {
public:
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }

    int get() const { return number_; }
    /// Takes it over, and moves it above the numbers that a child is given.
    void reset(int number = -1);

private:
    int number_ = -1;
};

/// Why a process gave no reply. Each kind of port has its own words for it.
struct NoReply : std::exception {
    enum class Cause { exited, signalled, closed_output, timed_out };

    explicit NoReply(Cause why, int code = 0) : cause(why), number(code) {}

    Cause cause;
    int number;  ///< The exit status or the signal.
};

/// It takes requests on its standard input and answers each with a line. Its standard error is ours.
/// It and whatever it starts end with this object, or with the program.
class Process {
public:
    /// Throws std::system_error if the program cannot be started.
    Process(const std::string& program, std::vector<std::string> arguments, std::chrono::seconds deadline,
            int shared_file = -1);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() { stop(time_to_leave); }

    /// The bytes go as fast as it takes them, during `receive`.
    void send(std::string_view bytes) { unsent_ += bytes; }
    /// The next line, which lasts until the next call. The deadline begins again whenever `progress` has changed.
    /// Throws NoReply, once the process is stopped, or Error for a line that is too long.
    std::string_view receive(const std::function<std::size_t()>& progress = {});

    /// What has come of the next line.
    std::string_view unread() const;
    /// Whether it has taken all that was sent, and printed nothing after the last line.
    bool in_step() const { return unsent_.empty() && next_line_ == received_.size(); }

    bool running() const { return pid_ > 0; }
    /// Tells it to end.
    void close_input() { requests_.reset(); }
    /// Waits this long for it to end by itself, and returns how it did; nothing if it had to be killed.
    std::optional<NoReply> stop(std::chrono::milliseconds patience);

private:
    static constexpr std::chrono::milliseconds time_to_leave{1000};

    void transfer();

    std::chrono::seconds deadline_;
    pid_t pid_ = 0;
    std::optional<Leftover> group_;  ///< It leads one, so that its children can be killed. That hides it from Ctrl-C.
    Descriptor requests_;
    Descriptor its_input_;  ///< Held open, so that writing to a dead port raises no SIGPIPE.
    Descriptor replies_;
    std::string unsent_;
    std::string received_;
    std::size_t next_line_ = 0;
};

}  // namespace lockstep
