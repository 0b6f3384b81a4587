#include "table/text_stream.hpp"

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "formats/trace_file.hpp"
#include "model/error.hpp"

namespace lockstep {

TextStream::TextStream(const std::filesystem::path& path)
    : name_(path.string()), file_(gzopen(path.c_str(), "rb"), gzclose) {
    if (!file_) {
        throw Error(fmt::format("{}: cannot read it: {}", name_, std::generic_category().message(errno)));
    }
    note_input(path);
    keep_within_limit(std::filesystem::is_regular_file(path) ? std::filesystem::file_size(path) : 0);
    if (ahead().starts_with(byte_order_mark)) {
        take(byte_order_mark.size());
    }
}

std::string_view TextStream::further() {
    std::array<char, 16384> block;
    const int size = gzread(file_.get(), block.data(), block.size());
    int code = Z_OK;
    if (const char* message = gzerror(file_.get(), &code); size <= 0 && code != Z_OK) {
        throw Error(message);  // It begins with the file's name.
    }
    keep_within_limit(size_ += static_cast<std::size_t>(size));
    return buffer_.erase(0, std::exchange(taken_, 0)).append(block.data(), static_cast<std::size_t>(size));
}

void TextStream::keep_within_limit(std::uintmax_t size) const {
    if (size > largest_trace) {
        throw Error(fmt::format("{}: {}", name_, past_largest_trace));
    }
}

}  // namespace lockstep
