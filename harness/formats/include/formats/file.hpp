// Whole files in and out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace lockstep {

inline constexpr std::uintmax_t mebibyte = 1U << 20U;
inline constexpr std::uintmax_t largest_file = 256 * mebibyte;

/// Throws Error for a file that is missing, unreadable or past the limit.
std::string read_file(const std::filesystem::path& path, std::uintmax_t limit = largest_file);

/// Makes the folder if need be. The file is whole afterwards, or as it was.
void write_file(const std::filesystem::path& path, std::string_view contents);

inline std::span<const std::uint8_t> bytes_of(std::string_view contents) {
    return {reinterpret_cast<const std::uint8_t*>(contents.data()), contents.size()};
}

}  // namespace lockstep
