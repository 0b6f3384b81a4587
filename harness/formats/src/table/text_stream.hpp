// A trace's text, a block at a time. The file is read once, so it may be a pipe, and it may be gzipped.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include <zlib.h>

namespace lockstep {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

class TextStream {
public:
    explicit TextStream(const std::filesystem::path& path);

    const std::string& name() const { return name_; }

    /// What has not been taken of the present block, or else the next block. Empty at the end.
    std::string_view ahead() { return rest_.empty() ? next_block() : rest_; }
    void take(std::size_t count) { rest_.remove_prefix(count); }

private:
    std::string_view next_block();
    void keep_within_limit(std::uintmax_t size) const;

    std::string name_;
    std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
    std::uintmax_t size_ = 0;
    std::array<char, 16384> block_{};
    std::string_view rest_;
};

}  // namespace lockstep
