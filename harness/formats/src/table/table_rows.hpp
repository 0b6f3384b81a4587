// The forms that a table can have, behind CsvReader.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <zlib.h>

#include "formats/csv.hpp"
#include "formats/file.hpp"

namespace lockstep {

/// A table's text, a block at a time. The file is read once, so it may be a pipe, and it may be gzipped.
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

inline constexpr std::size_t longest_line = mebibyte;
inline constexpr std::size_t most_title_lines = 20;
inline constexpr std::size_t most_columns = 4096;
inline constexpr std::size_t lines_sampled = 300;
inline constexpr std::size_t largest_sample = mebibyte;

using Cells = std::vector<std::string>;

/// `text` must outlive the result.
std::unique_ptr<TableRows> delimited_rows(TextStream& text);
std::unique_ptr<TableRows> json_rows(TextStream& text);

/// Where JSON rows begin in the first block of a file, below any title. Nothing for a table of another form.
std::optional<std::size_t> find_json(std::string_view text);

}  // namespace lockstep
