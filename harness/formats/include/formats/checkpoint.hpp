// Long work kept on disk, so that the same command goes on where it stopped.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/json.hpp"
#include "model/game.hpp"

namespace lockstep {

/// Numbers and texts as bytes that are the same on every host.
struct RecordWriter {
    /// Seven bits a byte, low ones first. Bit 7 means that more follow.
    void number(std::uint64_t value);
    void text(std::string_view value);

    std::string bytes;
};

/// Throws Error rather than read past the end, or give a number above the caller's bound.
class RecordReader {
public:
    explicit RecordReader(std::string_view bytes) : rest_(bytes) {}

    std::uint64_t number(std::uint64_t most = UINT64_MAX);
    std::string_view text() { return take(number()); }

    /// Otherwise the file is damaged.
    static void require(bool condition);

private:
    std::string_view take(std::size_t size);

    std::string_view rest_;
};

/// A file with a format number, a question and the progress on it. That of `verify` is JSON, which people watch. That
/// of `search` may have millions of routes, and so is a record with a checksum.
class Checkpoint {
public:
    /// The names and values of all that must be the same to resume.
    using Question = std::vector<std::pair<std::string, std::string>>;

    Checkpoint(std::filesystem::path path, Question question, std::chrono::seconds between_writes)
        : path_(std::move(path)), question_(std::move(question)), between_writes_(between_writes) {}

    // These two return false if there is no file. They throw Error for one that is damaged, or has another question.
    bool read_json(const std::function<void(const JsonNode& root)>& read_progress) const;
    bool read_record(std::uintmax_t largest, const std::function<void(RecordReader&, int format)>& read_progress);

    // These two replace the file whole, or not at all.
    void write_json(const Json& progress);
    void write_record(const std::function<void(RecordWriter&)>& write_progress);

    /// Whether it is time to write again.
    bool is_due() const { return std::chrono::steady_clock::now() >= due_; }
    void discard() const { remove(path_); }

private:
    void write(std::string_view contents);
    void postpone() { due_ = std::chrono::steady_clock::now() + between_writes_; }

    std::filesystem::path path_;
    Question question_;
    std::chrono::seconds between_writes_;
    std::chrono::steady_clock::time_point due_;
};

/// What a checkpoint says of itself; nothing for any other file. A search's may be larger than any input, and only its
/// start is read.
std::optional<std::vector<Fact>> recognise_checkpoint(const std::filesystem::path& path);

/// CRC-32 in eight hexadecimal digits.
std::string checksum_text(std::string_view bytes);

}  // namespace lockstep
