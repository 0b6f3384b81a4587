// A child process that answers each line with a line.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <sys/types.h>

#include "formats/signals.hpp"

namespace lockstep {

inline constexpr std::size_t longest_line = std::size_t{16} << 20U;

/// Splits at spaces, except within quotes or after a backslash. Throws Error for an open quote or no words.
std::vector<std::string> split_command(std::string_view command);

/// It and whatever it starts end with this object, or with the program.
class PortProcess {
public:
    PortProcess(std::string name, std::vector<std::string> words, std::chrono::seconds deadline);
    PortProcess(const PortProcess&) = delete;
    PortProcess& operator=(const PortProcess&) = delete;
    ~PortProcess();

    using OnReply = std::function<void(std::size_t request, std::string_view reply)>;

    /// Sends requests as fast as it takes them, reading replies meanwhile. If it fails, or `on_reply` throws Error, the
    /// process is killed and a PortFailure has the request and what came back.
    void exchange(std::span<const std::string> requests, const OnReply& on_reply);

    bool running() const { return pid_ > 0; }

private:
    class Descriptor {
    public:
        Descriptor() = default;
        Descriptor(const Descriptor&) = delete;
        Descriptor& operator=(const Descriptor&) = delete;
        ~Descriptor() { reset(); }

        int get() const { return number_; }
        void reset(int number = -1);

    private:
        int number_ = -1;
    };

    void transfer(std::string_view& unsent, std::chrono::steady_clock::time_point deadline);
    /// Waits this long for it to end by itself, and returns how it did; empty if it had to be killed.
    std::string stop(std::chrono::milliseconds patience);

    std::string name_;
    std::chrono::seconds deadline_;
    pid_t pid_ = 0;
    std::optional<Leftover> group_;  ///< It leads one, so that its children can be killed. That hides it from Ctrl-C.
    Descriptor requests_;
    Descriptor its_input_;  ///< Held open, so that writing to a dead port raises no SIGPIPE.
    Descriptor replies_;
    std::string received_;
};

}  // namespace lockstep
