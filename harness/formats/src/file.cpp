#include "formats/file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <random>
#include <set>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/signals.hpp"
#include "model/error.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::mutex inputs_mutex;
std::optional<std::set<fs::path>> inputs;

[[noreturn]] void fail(const fs::path& path, std::string_view verb, int code) {
    throw Error(fmt::format("{}: cannot {} it: {}", path.string(), verb, std::generic_category().message(code)));
}

/// Random, since processes on several machines may share the folder.
fs::path scratch_name(const fs::path& folder) {
    return folder / fmt::format(".lockstep-{:08x}.part", std::random_device()());
}

/// Renaming onto a device would replace it, rather than write to it.
void require_regular(const fs::path& path, const fs::path& target) {
    std::error_code error;
    const fs::file_status status = fs::status(target, error);
    if (!target.has_filename() || (exists(status) && !is_regular_file(status))) {
        throw Error(path.string() + ": cannot write it: it is not a regular file");
    }
    if (status.type() == fs::file_type::none) {
        fail(path, "write", error.value());
    }
}

/// Only trying shows a disk that is read-only.
void try_writing(const fs::path& path, fs::path folder) {
    for (std::error_code absent; !fs::exists(folder, absent);) {
        folder = folder.parent_path();
    }
    const Uninterrupted whole;
    const fs::path trial = scratch_name(folder);
    if (!File(std::fopen(trial.c_str(), "wbxe"), &std::fclose)) {
        const std::string cause = std::generic_category().message(errno);
        throw Error(fmt::format("{}: cannot write it: {} is not a folder that you may write it to: {}", path.string(),
                                folder.string(), cause));
    }
    unlink(trial.c_str());
}

/// A file's new contents, beside it under another name.
class Staged {
public:
    explicit Staged(const FileContents& file) : file_(file), target_(resolved(file.path)) {}
    Staged(const Staged&) = delete;
    Staged& operator=(const Staged&) = delete;
    ~Staged() { unlink(scratch_.c_str()); }

    void fill() {
        require_regular(file_.path, target_);
        if (std::error_code error; fs::create_directories(target_.parent_path(), error), error) {
            fail(file_.path, "write", error.value());
        }
        const fs::path name = scratch_name(target_.parent_path());
        const File stream(std::fopen(name.c_str(), "wbxe"), &std::fclose);
        if (!stream) {
            fail(file_.path, "write", errno);
        }
        scratch_ = name;
        if (struct stat old{}; stat(target_.c_str(), &old) == 0) {
            fchmod(fileno(stream.get()), old.st_mode & ACCESSPERMS);
        }
        if (std::fwrite(file_.bytes.data(), 1, file_.bytes.size(), stream.get()) != file_.bytes.size() ||
            std::fflush(stream.get()) != 0 || fsync(fileno(stream.get())) != 0) {
            fail(file_.path, "write", errno);
        }
    }

    /// False if it must be new, and is not. Unlike a rename, a link refuses a name that is taken.
    bool publish() const {
        if (file_.must_be_new) {
            if (link(scratch_.c_str(), target_.c_str()) == 0) {
                return true;
            }
            // Some disks have no links.
            if (!File(std::fopen(target_.c_str(), "wbxe"), &std::fclose) && errno == EEXIST) {
                return false;
            }
        }
        if (std::rename(scratch_.c_str(), target_.c_str()) != 0) {
            fail(file_.path, "write", errno);
        }
        return true;
    }

    void withdraw() const {
        if (file_.must_be_new) {
            unlink(target_.c_str());
        }
    }

private:
    const FileContents& file_;
    fs::path target_;
    fs::path scratch_;
};

}  // namespace

std::string peek_file(const fs::path& path, std::uintmax_t limit) {
    const File file(std::fopen(path.c_str(), "rb"), &std::fclose);
    if (!file) {
        fail(path, "read", errno);
    }
    const auto keep_within_limit = [&](std::uintmax_t size) {
        if (size > limit) {
            throw Error(fmt::format("{}: larger than the limit of {} MiB", path.string(), limit / mebibyte));
        }
    };
    std::string contents;
    if (fs::is_regular_file(path)) {
        const std::uintmax_t size = fs::file_size(path);
        keep_within_limit(size);
        contents.reserve(size);
    }
    std::array<char, 65536> block{};
    while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
        keep_within_limit(contents.size() + size);
        contents.append(block.data(), size);
    }
    if (std::ferror(file.get()) != 0) {
        fail(path, "read", errno);
    }
    return contents;
}

std::string read_file(const fs::path& path, std::uintmax_t limit) {
    note_input(path);
    return peek_file(path, limit);
}

void note_input(const fs::path& path) {
    if (const std::scoped_lock lock(inputs_mutex); inputs) {
        inputs->insert(path);
    }
}

InputLog::InputLog() {
    const std::scoped_lock lock(inputs_mutex);
    inputs.emplace();
}

InputLog::~InputLog() {
    const std::scoped_lock lock(inputs_mutex);
    inputs.reset();
}

bool InputLog::has(const fs::path& path) {
    const fs::path file = resolved(path);
    std::error_code absent;
    const std::scoped_lock lock(inputs_mutex);
    return inputs && fs::exists(file, absent) &&
           std::ranges::any_of(*inputs, [&](const fs::path& input) { return fs::equivalent(input, file, absent); });
}

fs::path resolved(const fs::path& path) {
    constexpr int most_links = 40;
    fs::path place = fs::absolute(path);
    std::error_code error;
    // One pass leaves a link to a file that is not there yet, and a link that follows `missing/..`.
    for (int pass = 0; pass < most_links; ++pass) {
        fs::path next = fs::weakly_canonical(place, error);
        if (error) {
            break;
        }
        if (fs::is_symlink(next, error)) {
            next = next.parent_path() / fs::read_symlink(next);
        }
        if (std::exchange(place, next) == next) {
            break;
        }
    }
    return place;
}

void require_writable(const fs::path& path) {
    const fs::path file = resolved(path);
    require_regular(path, file);
    try_writing(path, file.parent_path());
}

void require_folder(const fs::path& folder) {
    try_writing(folder, resolved(folder));
}

fs::path write_files(std::span<const FileContents> files) {
    const Uninterrupted whole;
    std::deque<Staged> staged;
    for (const FileContents& file : files) {
        staged.emplace_back(file).fill();
    }
    for (std::size_t i = 0; i < staged.size(); ++i) {
        if (!staged[i].publish()) {
            std::for_each_n(staged.begin(), i, [](const Staged& file) { file.withdraw(); });
            return files[i].path;
        }
    }
    return {};
}

void write_file(const fs::path& path, std::string_view contents) {
    const FileContents file{path, contents};
    write_files({&file, 1});
}

}  // namespace lockstep
