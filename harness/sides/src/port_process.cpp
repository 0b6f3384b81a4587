#include "port_process.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sides/port_failure.hpp"

namespace lockstep {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t longest_excerpt = 1500;
constexpr std::chrono::milliseconds time_to_leave{1000};

std::string excerpt(std::string_view text) {
    return text.size() <= longest_excerpt ? std::string(text) : fmt::format("{}...", text.substr(0, longest_excerpt));
}

}  // namespace

std::vector<std::string> split_command(std::string_view command) {
    std::vector<std::string> words;
    bool in_word = false;
    char quote = 0;
    for (std::size_t i = 0; i < command.size(); ++i) {
        const char letter = command[i];
        if (quote == 0 && (letter == ' ' || letter == '\t')) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true)) {
            words.emplace_back();
        }
        if (letter == quote || (quote == 0 && (letter == '"' || letter == '\''))) {
            quote = quote == 0 ? letter : '\0';
        } else {
            words.back() += letter == '\\' && quote != '\'' && i + 1 < command.size() ? command[++i] : letter;
        }
    }
    if (words.empty() || quote != 0) {
        throw Error(fmt::format("exec:{}: {}", command,
                                quote != 0 ? "a quote is not closed" : "expected a command after the colon"));
    }
    return words;
}

void PortProcess::Descriptor::reset(int number) {
    if (const int old = std::exchange(number_, number); old >= 0) {
        close(old);
    }
}

PortProcess::PortProcess(std::string name, std::vector<std::string> words, std::chrono::seconds deadline)
    : name_(std::move(name)), deadline_(deadline) {
    const auto fail = [&](int code) {
        throw Error(fmt::format("{}: cannot start {}: {}", name_, words[0], std::generic_category().message(code)));
    };
    const auto connect = [&](Descriptor& reading, Descriptor& writing) {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) {
            fail(errno);
        }
        reading.reset(ends[0]);
        writing.reset(ends[1]);
    };
    Descriptor its_output;
    connect(its_input_, requests_);
    connect(replies_, its_output);
    fcntl(requests_.get(), F_SETFL, O_NONBLOCK);

    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, its_input_.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, its_output.get(), STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const Uninterrupted until_it_is_known;
    const int error = posix_spawnp(&pid_, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        fail(error);
    }
    group_.emplace(pid_);
}

PortProcess::~PortProcess() {
    stop(time_to_leave);
}

std::string PortProcess::stop(std::chrono::milliseconds patience) {
    if (!running()) {
        return {};
    }
    requests_.reset();
    // It is reaped only after the kill, or its number could by then be another's.
    siginfo_t ending{};
    const Clock::time_point limit = Clock::now() + patience;
    while (waitid(P_PID, static_cast<id_t>(pid_), &ending, WEXITED | WNOHANG | WNOWAIT) == 0 && ending.si_pid == 0 &&
           Clock::now() < limit) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    kill(-pid_, SIGKILL);
    kill(pid_, SIGKILL);
    group_.reset();
    waitpid(std::exchange(pid_, 0), nullptr, 0);
    if (ending.si_pid == 0) {
        return {};
    }
    return ending.si_code == CLD_EXITED
               ? fmt::format("ended with exit status {}", ending.si_status)
               : fmt::format("died of signal {} ({})", ending.si_status, strsignal(ending.si_status));
}

void PortProcess::transfer(std::string_view& unsent, Clock::time_point deadline) {
    std::array<pollfd, 2> watched{{{replies_.get(), POLLIN, 0}, {unsent.empty() ? -1 : requests_.get(), POLLOUT, 0}}};
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) {
        throw TimedOut(fmt::format(
            "no reply in {} s. A port must end each reply with a newline and flush it; --timeout allows longer",
            deadline_.count()));
    }
    if (poll(watched.data(), watched.size(), static_cast<int>(left)) <= 0) {
        return;
    }
    if (watched[1].revents != 0) {
        unsent.remove_prefix(
            static_cast<std::size_t>(std::max<ssize_t>(write(requests_.get(), unsent.data(), unsent.size()), 0)));
    }
    if (watched[0].revents != 0) {
        std::array<char, 65536> block;
        const ssize_t size = read(replies_.get(), block.data(), block.size());
        if (size == 0) {
            const std::string ending = stop(time_to_leave);
            throw Error(
                fmt::format("the port {} before it replied", ending.empty() ? "closed its standard output" : ending));
        }
        received_.append(block.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
    }
}

void PortProcess::exchange(std::span<const std::string> requests, const OnReply& on_reply) {
    const std::string text = fmt::format("{}\n", fmt::join(requests, "\n"));
    std::string_view unsent = text;
    std::size_t answered = 0;
    std::size_t line_start = 0;
    try {
        for (; answered < requests.size(); ++answered) {
            const Clock::time_point deadline = Clock::now() + deadline_;
            std::size_t searched = line_start;
            while (received_.find('\n', searched) == std::string::npos &&
                   received_.size() - line_start <= longest_line) {
                received_.erase(0, std::exchange(line_start, 0));
                searched = received_.size();
                transfer(unsent, deadline);
            }
            const std::size_t line_end = std::min(received_.find('\n', searched), received_.size());
            if (line_end - line_start > longest_line) {
                throw Error("the reply is longer than the limit of 16 MiB a line");
            }
            on_reply(answered, std::string_view(received_).substr(line_start, line_end - line_start));
            line_start = line_end + 1;
        }
        if (line_start < received_.size() || !unsent.empty()) {
            --answered;
            throw Error("the port printed more than one line for a request. Its logs belong on standard error");
        }
        received_.clear();
    } catch (const Error& error) {
        stop({});
        const std::string_view came_back = std::string_view(received_).substr(line_start);
        throw PortFailure(
            fmt::format("{}: {}\n  request: {}\n  came back: {}", name_, error.what(), excerpt(requests[answered]),
                        came_back.empty() ? "nothing" : excerpt(came_back.substr(0, came_back.find('\n')))),
            error);
    }
}

}  // namespace lockstep
