#include "port/process.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model/error.hpp"

namespace lockstep {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int milliseconds_between_looks = 100;

void open_pipe(Descriptor& reading, Descriptor& writing) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    reading.reset(ends[0]);
    writing.reset(ends[1]);
}

}  // namespace

void Descriptor::reset(int number) {
    if (number_ >= 0) {
        close(number_);
    }
    number_ = number;
    if (number >= 0 && number <= shared_descriptor) {
        number_ = fcntl(number, F_DUPFD_CLOEXEC, shared_descriptor + 1);
        close(number);
    }
}

Process::Process(const std::string& program, std::vector<std::string> arguments, std::chrono::seconds deadline,
                 int shared_file)
    : deadline_(deadline) {
    Descriptor its_output;
    open_pipe(its_input_, requests_);
    open_pipe(replies_, its_output);
    fcntl(requests_.get(), F_SETFL, O_NONBLOCK);

    std::vector<char*> words(arguments.size() + 1);
    std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, its_input_.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, its_output.get(), STDOUT_FILENO);
    if (shared_file >= 0) {
        posix_spawn_file_actions_adddup2(&actions, shared_file, shared_descriptor);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const Uninterrupted until_it_is_known;
    const int error = posix_spawnp(&pid_, program.c_str(), &actions, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category());
    }
    group_.emplace(pid_);
}

std::optional<NoReply> Process::stop(std::chrono::milliseconds patience) {
    if (!running()) {
        return std::nullopt;
    }
    close_input();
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
        return std::nullopt;
    }
    return NoReply(ending.si_code == CLD_EXITED ? NoReply::Cause::exited : NoReply::Cause::signalled, ending.si_status);
}

void Process::transfer() {
    if (!unsent_.empty()) {
        const ssize_t size = write(requests_.get(), unsent_.data(), unsent_.size());
        unsent_.erase(0, static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
    }
    std::array<pollfd, 2> watched{{{replies_.get(), POLLIN, 0}, {unsent_.empty() ? -1 : requests_.get(), POLLOUT, 0}}};
    if (poll(watched.data(), watched.size(), milliseconds_between_looks) <= 0 || watched[0].revents == 0) {
        return;
    }
    std::array<char, 65536> block;
    const ssize_t size = read(replies_.get(), block.data(), block.size());
    if (size == 0) {
        throw stop(time_to_leave).value_or(NoReply(NoReply::Cause::closed_output));
    }
    received_.append(block.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
}

std::string_view Process::receive(const std::function<std::size_t()>& progress) {
    std::size_t end = received_.find('\n', next_line_);
    Clock::time_point limit = Clock::now() + deadline_;
    std::size_t done = 0;
    while (end == std::string::npos && received_.size() - next_line_ <= longest_line) {
        if (const std::size_t now_done = progress ? progress() : 0; std::exchange(done, now_done) != now_done) {
            limit = Clock::now() + deadline_;
        } else if (Clock::now() >= limit) {
            // If it has died, a child of its own has kept the pipe open.
            throw stop({}).value_or(NoReply(NoReply::Cause::timed_out));
        }
        received_.erase(0, std::exchange(next_line_, 0));
        const std::size_t searched = received_.size();
        transfer();
        end = received_.find('\n', searched);
    }
    if (end - next_line_ > longest_line) {
        throw Error("the reply is longer than the limit of 16 MiB a line");
    }
    const std::size_t start = std::exchange(next_line_, end + 1);
    return std::string_view(received_).substr(start, end - start);
}

std::string_view Process::unread() const {
    const std::string_view rest = std::string_view(received_).substr(next_line_);
    return rest.substr(0, rest.find('\n'));
}

}  // namespace lockstep
