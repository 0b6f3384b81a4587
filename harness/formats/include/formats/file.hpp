// Whole files in and out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "model/error.hpp"

namespace lockstep {

inline constexpr std::uintmax_t mebibyte = 1U << 20U;
inline constexpr std::uintmax_t largest_file = 256 * mebibyte;

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Reads an input of the command. Throws Error for a file that is missing, unreadable or past the limit.
std::string read_file(const std::filesystem::path& path, std::uintmax_t limit = largest_file);
/// The same for a file that an output may then replace.
std::string peek_file(const std::filesystem::path& path, std::uintmax_t limit = largest_file);
/// For an input that is not read by read_file.
void note_input(const std::filesystem::path& path);

/// Lists the inputs that are read while it exists, on any thread.
class InputLog {
public:
    InputLog();
    InputLog(const InputLog&) = delete;
    InputLog& operator=(const InputLog&) = delete;
    ~InputLog();

    /// Under any name.
    static bool has(const std::filesystem::path& path);
};

/// Where writing to `path` would put the file, through links and through folders that do not exist yet.
std::filesystem::path resolved(const std::filesystem::path& path);

/// These throw Error unless a file can be written there. They leave nothing behind.
void require_writable(const std::filesystem::path& path);
void require_folder(const std::filesystem::path& folder);

struct FileContents {
    std::filesystem::path path;
    std::string_view bytes;
    bool must_be_new = false;
};

/// Writes all of them or none, making folders and keeping modes. If one that must be new is there, returns its path.
/// A command's outputs come here through Outputs, which knows what may be replaced.
std::filesystem::path write_files(std::span<const FileContents> files);
void write_file(const std::filesystem::path& path, std::string_view contents);

/// Runs `work`, and reports any Error of it at a place in a file, which is anything that has `fail(cause)`.
auto blaming(const auto& place, const auto& work) {
    try {
        return work();
    } catch (const Error& error) {
        place.fail(error.what());
    }
}

inline std::span<const std::uint8_t> bytes_of(std::string_view contents) {
    return {reinterpret_cast<const std::uint8_t*>(contents.data()), contents.size()};
}

}  // namespace lockstep
