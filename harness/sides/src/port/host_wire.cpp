#include "port/host_wire.hpp"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace lockstep {
namespace {

/// Empty if that fails.
std::span<char> map_shared(int file) {
    const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
    void* address = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return address == MAP_FAILED ? std::span<char>() : std::span(static_cast<char*>(address), size);
}

/// A library that hangs would never see its input close. The signal comes whenever a thread that is our parent ends.
void end_with_lockstep() {
    static const pid_t parent = getppid();
    std::signal(SIGRTMAX, [](int /*number*/) {
        if (getppid() != parent) {
            _exit(EXIT_FAILURE);
        }
    });
    prctl(PR_SET_PDEATHSIG, SIGRTMAX);
}

}  // namespace

SharedMemory::SharedMemory(std::size_t size) {
    file_.reset(memfd_create("lockstep-shared", MFD_CLOEXEC));
    if (ftruncate(file_.get(), static_cast<off_t>(size)) == 0) {
        bytes_ = map_shared(file_.get());
    }
    if (bytes_.empty()) {
        throw std::system_error(errno, std::generic_category());
    }
}

SharedMemory::~SharedMemory() {
    munmap(bytes_.data(), bytes_.size());
}

std::string describe_host(const NoReply& silence, std::chrono::seconds deadline) {
    switch (silence.cause) {
        case NoReply::Cause::exited: return fmt::format("it called exit({})", silence.number);
        case NoReply::Cause::closed_output: return "it closed a file descriptor that is not its own";
        case NoReply::Cause::timed_out: return fmt::format("it did not return within {} s", deadline.count());
        default: break;
    }
    const char* name = sigabbrev_np(silence.number);
    return fmt::format("it crashed with SIG{} ({})", name != nullptr ? name : std::to_string(silence.number),
                       silence.number == SIGSEGV ? "a bad pointer, or a stack overflow" : strsignal(silence.number));
}

HostWire::HostWire(const char* process_name)
    : requests(fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, shared_descriptor), "r")),
      shared(map_shared(shared_descriptor)),
      replies_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, shared_descriptor)) {
    prctl(PR_SET_NAME, process_name);
    // A sanitizer's handlers would turn the library's crash into an exit.
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
        std::signal(number, SIG_DFL);
    }
    end_with_lockstep();
    if (shared.empty() || std::freopen("/dev/null", "r", stdin) == nullptr) {
        std::exit(EXIT_FAILURE);
    }
    close(shared_descriptor);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    // The last words before a crash matter most.
    std::setvbuf(stdout, nullptr, _IONBF, 0);
}

void HostWire::reply(std::string line) const {
    line += '\n';
    if (write(replies_, line.data(), line.size()) < 0) {
        pause();  // The library has closed the pipe, and lockstep will say so.
    }
}

}  // namespace lockstep
