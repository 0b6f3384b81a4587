#include "library/process.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/file.hpp"
#include "sides/port_failure.hpp"

namespace lockstep::library {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds look_up_every = 100ms;
constexpr int childs_socket = STDERR_FILENO + 1;

[[noreturn]] void cannot_start() {
    throw Error(fmt::format("cannot start a process for it: {}", std::strerror(errno)));
}

/// Repeats `transfer(done)` until `size` bytes have gone. `stalled(hung_up)` says whether to go on when none did.
bool transfer_all(std::size_t size, const auto& transfer, const auto& stalled) {
    for (std::size_t done = 0; done < size;) {
        if (const ssize_t moved = transfer(done); moved > 0) {
            done += static_cast<std::size_t>(moved);
        } else if ((moved == 0 || errno != EINTR) && !stalled(moved == 0 || errno != EAGAIN)) {
            return false;
        }
    }
    return true;
}

/// In one piece with its length, so that the other end wakes once.
void send_message(int socket, Message& message, const auto& stalled) {
    std::string& bytes = message.bytes();
    const std::size_t size = bytes.size();
    bytes.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
    transfer_all(
        bytes.size(), [&](std::size_t done) { return send(socket, &bytes[done], bytes.size() - done, MSG_NOSIGNAL); },
        stalled);
    message.clear();
}

bool receive_message(int socket, Message& message, const auto& stalled) {
    const auto receive = [&](char* to, std::size_t size) {
        return transfer_all(
            size, [&](std::size_t done) { return recv(socket, to + done, size - done, 0); }, stalled);
    };
    std::size_t size = 0;
    if (!receive(reinterpret_cast<char*>(&size), sizeof size)) {
        return false;
    }
    if (size > largest_file) {
        Message::garbled();
    }
    message.clear();
    message.bytes().resize(size);
    return receive(message.bytes().data(), size);
}

/// Drops lockstep's files, unwritten output, signal handlers and work at exit.
void leave_parent(pid_t parent, int socket) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    for (int number = 1; number < NSIG; ++number) {
        std::signal(number, SIG_DFL);
    }
    dup2(socket, childs_socket);
    const int nowhere = open("/dev/null", O_RDWR);
    dup2(nowhere, STDIN_FILENO);
    dup2(nowhere, STDOUT_FILENO);
    close_range(childs_socket + 1, ~0U, 0);
    std::cout.flush();
    std::fflush(nullptr);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    // The last words before a crash matter most.
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    std::cout << std::unitbuf;
    on_exit(
        [](int status, void* /*unused*/) {
            std::fflush(nullptr);
            _exit(status);
        },
        nullptr);
}

std::string ending_of(int status) {
    if (WIFEXITED(status)) {
        return fmt::format("it called exit({})", WEXITSTATUS(status));
    }
    const int number = WTERMSIG(status);
    const char* name = sigabbrev_np(number);
    return fmt::format("it crashed with SIG{} ({})", name != nullptr ? name : std::to_string(number),
                       number == SIGSEGV ? "a bad pointer, or a stack overflow" : strsignal(number));
}

bool give_up(bool /*hung_up*/) {
    return false;
}

}  // namespace

bool Line::receive(Message& request) const {
    return receive_message(socket, request, give_up);
}

void Line::send(Message& reply) const {
    send_message(socket, reply, give_up);
}

void Process::Unmap::operator()(Progress* progress) const {
    munmap(progress, sizeof(Progress));
}

Process::Process(const std::function<void(Line)>& child, std::chrono::seconds deadline) : deadline_(deadline) {
    void* shared = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        cannot_start();
    }
    progress_.reset(new (shared) Progress(0));
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        cannot_start();
    }
    const pid_t parent = getpid();
    child_ = fork();
    if (child_ == 0) {
        leave_parent(parent, ends[1]);
        [&]() noexcept { child({childs_socket, progress_.get()}); }();
        std::exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    socket_ = ends[0];
    if (child_ < 0) {
        close(socket_);
        cannot_start();
    }
    const timeval patience{.tv_usec = std::chrono::microseconds(look_up_every).count()};
    for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO}) {
        setsockopt(socket_, SOL_SOCKET, direction, &patience, sizeof patience);
    }
}

/// The child gets time to close its logs and profiles.
Process::~Process() {
    if (ending_.empty()) {
        shutdown(socket_, SHUT_WR);
        char unasked = 0;
        for (auto waited = 0ms; waited < deadline_ && recv(socket_, &unasked, 1, 0) < 0;) {
            waited += look_up_every;
        }
        kill_child();
    }
    close(socket_);
}

void Process::kill_child() const {
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
}

bool Process::keep_waiting(bool hung_up) {
    // A dying child closes its socket a moment before it can be waited for.
    const std::chrono::milliseconds pause = hung_up ? 1ms : look_up_every;
    if (hung_up) {
        std::this_thread::sleep_for(pause);
    }
    const std::size_t progress = *progress_;
    stalled_ = std::exchange(last_progress_, progress) == progress ? stalled_ + pause : 0ms;
    if (int status = 0; waitpid(child_, &status, WNOHANG) == child_) {
        ending_ = ending_of(status);
    } else if (stalled_ >= deadline_) {
        kill_child();
        ending_ = hung_up ? "it closed a file descriptor that is not its own"
                          : fmt::format("it did not return within {} s; --timeout allows more", deadline_.count());
    }
    return ending_.empty();
}

void Process::send(Message& request) {
    *progress_ = last_progress_ = 0;
    stalled_ = 0ms;
    if (ending_.empty()) {
        send_message(socket_, request, [this](bool hung_up) { return keep_waiting(hung_up); });
    }
}

void Process::receive(Message& reply) {
    if (!ending_.empty() || !receive_message(socket_, reply, [this](bool hung_up) { return keep_waiting(hung_up); })) {
        if (stalled_ >= deadline_) {
            throw TimedOut(ending_);
        }
        throw Error(ending_);
    }
}

}  // namespace lockstep::library
