#include "sides/port_files.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <csignal>
#include <future>
#include <set>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/checksum.hpp"
#include "formats/file.hpp"
#include "port/port_side.hpp"
#include "sides/sides.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr int none = -1;

/// Which arguments of a system call are its folder, its path and its flags.
struct FileCall {
    std::uint64_t number;
    int folder;
    int path;
    int flags;
};

// Python only examines a script whose compiled form is up to date.
constexpr std::array file_calls{
    FileCall{SYS_openat, 0, 1, 2},   FileCall{SYS_openat2, 0, 1, none},   FileCall{SYS_newfstatat, 0, 1, none},
    FileCall{SYS_statx, 0, 1, none}, FileCall{SYS_execve, none, 0, none},
#ifdef SYS_open
    FileCall{SYS_open, none, 0, 1},  FileCall{SYS_stat, none, 0, none},
#endif
};

std::string text_in(pid_t process, std::uint64_t address) {
    std::array<char, PATH_MAX + 1> text{};
    const iovec ours{text.data(), PATH_MAX};
    const iovec theirs{std::bit_cast<void*>(address), PATH_MAX};
    process_vm_readv(process, &ours, 1, &theirs, 1, 0);
    return text.data();
}

class Watch {
public:
    /// Until the child ends. Whatever it has started is killed when this thread does.
    std::set<fs::path> follow(pid_t child) {
        int status = 0;
        if (waitpid(child, &status, 0) != child || !WIFSTOPPED(status)) {
            throw Error("this system does not allow ptrace");
        }
        ptrace(PTRACE_SETOPTIONS, child, nullptr,
               PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                   PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL);
        for (pid_t process = child; process > 0 && (process != child || WIFSTOPPED(status));
             process = waitpid(-1, &status, __WALL | __WNOTHREAD)) {
            if (WIFSTOPPED(status)) {
                ptrace(PTRACE_SYSCALL, process, nullptr, static_cast<long>(on_stop(process, status)));
            }
        }
        std::erase_if(read_, [&](const fs::path& file) { return written_.contains(file); });
        return std::move(read_);
    }

private:
    /// Returns the signal to pass on.
    int on_stop(pid_t process, int status) {
        constexpr int at_a_call = SIGTRAP | 0x80;
        const int event = status >> 16;
        if (WSTOPSIG(status) == at_a_call) {
            on_call(process);
        } else if (event == PTRACE_EVENT_EXEC) {
            add(fmt::format("/proc/{}/exe", process), read_);  // A script's interpreter.
        } else if (event == 0 && WSTOPSIG(status) != SIGSTOP) {
            return WSTOPSIG(status);
        }
        return 0;
    }

    void on_call(pid_t process) {
        __ptrace_syscall_info info{};
        ptrace(PTRACE_GET_SYSCALL_INFO, process, sizeof info, &info);
        const auto* call = std::ranges::find(file_calls, info.entry.nr, &FileCall::number);
        if (info.op != PTRACE_SYSCALL_INFO_ENTRY || call == file_calls.end()) {
            return;
        }
        const std::string name = text_in(process, info.entry.args[call->path]);
        if (name.empty() || name.starts_with("/proc/") || name.starts_with("/dev/") || name.starts_with("/sys/")) {
            return;
        }
        const int folder = call->folder == none ? AT_FDCWD : static_cast<int>(info.entry.args[call->folder]);
        const fs::path base =
            folder == AT_FDCWD ? fmt::format("/proc/{}/cwd", process) : fmt::format("/proc/{}/fd/{}", process, folder);
        const bool writes = call->flags != none && (info.entry.args[call->flags] & O_ACCMODE) != O_RDONLY;
        add(base / name, writes ? written_ : read_);
    }

    static void add(const fs::path& path, std::set<fs::path>& files) {
        if (std::error_code absent; fs::is_regular_file(path, absent)) {
            files.insert(fs::canonical(path, absent));
        }
    }

    std::set<fs::path> read_;
    std::set<fs::path> written_;
};

/// Does `work` in a child process, under ptrace. Returns the regular files that it, or any process that it starts,
/// runs, opens or examines, less those that are opened for writing. Throws Error if ptrace is not allowed.
/// No other thread may be at work, since the child is a fork.
std::set<fs::path> files_read_by(const std::function<void()>& work) {
    // A thread of its own waits only for its own children, and so leaves the ports that are running alone.
    const auto watch = [&work] {
        const pid_t child = fork();
        if (child == 0) {
            if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0 && raise(SIGSTOP) == 0) {
                [&]() noexcept { work(); }();
            }
            _exit(0);
        }
        if (child < 0) {
            throw Error("no process can be started");
        }
        return Watch().follow(child);
    };
    return std::async(std::launch::async, watch).get();
}

/// Each field at its default, and at each end of its range.
void exercise(const std::string& side_name, const Game& game, const Routine& routine) try {
    SideChoice choice(side_name, {});
    const auto caller = choice.require(game, routine).caller(routine);
    caller->prepare({}, 1);
    std::vector<Result> cases(3, {.state = routine.fields.initial_values()});
    for (std::size_t slot = 0; slot < routine.fields.slots(); ++slot) {
        cases[1].state[slot] = routine.fields.owner_of(slot).limits().low;
        cases[2].state[slot] = routine.fields.owner_of(slot).limits().high;
    }
    caller->call_all(cases);
} catch (const Error&) {
    // The check will meet that too, and report it.
}

FileCrcs watch_once(const std::string& side_name, const Game& game, const Routine& routine) {
    std::set<fs::path> files = files_read_by([&] { exercise(side_name, game, routine); });
    if (side_name.starts_with(lib_prefix)) {
        // What a host reads with no library to load is lockstep's own.
        for (const auto& own : files_read_by([&] { exercise("lib:/dev/null", game, routine); })) {
            files.erase(own);
        }
    }
    // A script may load those beside it only for rare inputs.
    for (const fs::path& script : files_named_by(side_name)) {
        std::error_code unreadable;
        for (const auto& entry : fs::directory_iterator(resolved(script).parent_path(), unreadable)) {
            if (script.has_extension() && entry.path().extension() == script.extension() && entry.is_regular_file()) {
                files.insert(entry);
            }
        }
    }
    FileCrcs crcs;
    for (const fs::path& file : files) {
        // The loader's index changes with every package that is installed. Python's cache changes with a
        // script's date. What they lead to is listed anyway.
        const bool is_cache = file.filename() == "ld.so.cache" || file.parent_path().filename() == "__pycache__";
        if (std::error_code gone; is_cache || fs::is_empty(file, gone)) {
            continue;
        }
        const fs::path nearby = fs::proximate(file);
        try {
            crcs[*nearby.begin() == ".." ? file : nearby] = crc_of(bytes_of(peek_file(file, 8 * largest_file)));
        } catch (const Error&) {
            // The port cannot have read it either, or it is gone with the port.
        }
    }
    return crcs;
}

}  // namespace

FileCrcs files_of_port(const std::string& side_name, const Game& game, const Routine& routine) try {
    if (words_of_port(side_name).empty()) {
        return {};
    }
    // The first run fills any cache, and a file that changes from run to run is no part of the port.
    const FileCrcs first = watch_once(side_name, game, routine);
    FileCrcs second = watch_once(side_name, game, routine);
    std::erase_if(second,
                  [&](const auto& file) { return first.contains(file.first) && first.at(file.first) != file.second; });
    return second;
} catch (const Error& error) {
    throw Error(
        fmt::format("--checkpoint: cannot see which files {} reads, and so could not tell if it had changed: {}",
                    side_name, error.what()));
}

}  // namespace lockstep
