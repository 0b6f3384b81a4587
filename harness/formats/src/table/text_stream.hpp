// A trace's text, a block at a time. The file is read once, so it may be a pipe, and it may be gzipped.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include <zlib.h>

namespace lockstep {

class TextStream {
public:
    explicit TextStream(const std::filesystem::path& path);

    const std::string& name() const { return name_; }

    /// What has been read and not taken. Empty only at the end.
    std::string_view ahead() { return taken_ == buffer_.size() ? further() : std::string_view(buffer_).substr(taken_); }
    /// The same, after reading another block.
    std::string_view further();
    void take(std::size_t count) { taken_ += count; }
    void put_back(std::string_view text) { buffer_.insert(taken_, text); }

private:
    void keep_within_limit(std::uintmax_t size) const;

    std::string name_;
    std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
    std::uintmax_t size_ = 0;
    std::string buffer_;
    std::size_t taken_ = 0;
};

}  // namespace lockstep
