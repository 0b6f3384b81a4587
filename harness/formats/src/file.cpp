#include "formats/file.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/format.h>
#include <unistd.h>

#include "model/error.hpp"

namespace lockstep {
namespace {

using File = std::unique_ptr<std::FILE, decltype(&std::fclose)>;

[[noreturn]] void fail(const std::filesystem::path& path, std::string_view verb, int code) {
    throw Error(fmt::format("{}: cannot {} it: {}", path.string(), verb, std::generic_category().message(code)));
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::uintmax_t limit) {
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
    if (std::filesystem::is_regular_file(path)) {
        const std::uintmax_t size = std::filesystem::file_size(path);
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

void write_file(const std::filesystem::path& path, std::string_view contents) {
    std::error_code ignored;  // Whatever goes wrong with the folder shows again when the file is opened.
    std::filesystem::create_directories(path.parent_path(), ignored);
    // Renaming onto a link or a device would replace it, rather than write to it.
    const std::filesystem::path target = std::filesystem::weakly_canonical(path, ignored);
    if (std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored)) {
        throw Error(fmt::format("{}: cannot write it: it is not a regular file", path.string()));
    }
    const std::string partial = fmt::format("{}.{}.part", target.string(), getpid());
    const File file(std::fopen(partial.c_str(), "wbx"), &std::fclose);
    if (!file) {
        fail(path, "write", errno);
    }
    if (std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size() ||
        std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0 ||
        std::rename(partial.c_str(), target.c_str()) != 0) {
        const int code = errno;
        std::filesystem::remove(partial, ignored);
        fail(path, "write", code);
    }
}

}  // namespace lockstep
