#include "formats/checkpoint.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>

#include "formats/checksum.hpp"
#include "formats/file.hpp"
#include "formats/json_output.hpp"

namespace lockstep {
namespace {

constexpr std::string_view checkpoint_key = "checkpoint";
constexpr std::string_view checkpoint_of_verify = "exhaustive check";
constexpr int json_checkpoint_format = 1;

constexpr std::string_view record_signature = "lockstep checkpoint\n";
constexpr int record_format = 2;  ///< Format 1 has no inputs of given routes.
constexpr std::size_t record_checksum_size = 8;

std::string unknown_checkpoint_format(std::uint64_t found, int latest) {
    return fmt::format("a checkpoint of format {}, and this release reads up to {}", found, latest);
}

std::string not_a_checkpoint_of(std::string_view command) {
    return fmt::format("not a checkpoint of `{}`, so it is left as it is", command);
}

std::string another_question(std::string_view name, std::string_view then, std::string_view now) {
    const auto shown = [](std::string_view text) { return text.empty() ? "not given" : fmt::format("\"{}\"", text); };
    return fmt::format("the checkpoint is of another run: {} was {}, and is now {}", name, shown(then), shown(now));
}

/// A search's question has expressions, in which spaces mean nothing.
void read_question(RecordReader& record, const Checkpoint::Question& question) {
    const auto without_spaces = [](std::string text) {
        std::erase(text, ' ');
        return text;
    };
    for (std::uint64_t left = record.number(); left != 0; --left) {
        const std::string_view name = record.text();
        const std::string then(record.text());
        const auto now = std::ranges::find_if(question, [&](const auto& item) { return item.first == name; });
        if (now == question.end() || without_spaces(now->second) != without_spaces(then)) {
            throw Error(another_question(name, then, now == question.end() ? "" : now->second));
        }
    }
}

}  // namespace

void RecordWriter::number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) {
        bytes += static_cast<char>(value | 0x80U);
    }
    bytes += static_cast<char>(value);
}

void RecordWriter::text(std::string_view value) {
    number(value.size());
    bytes += value;
}

std::uint64_t RecordReader::number(std::uint64_t most) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const auto byte = static_cast<std::uint8_t>(take(1).front());
        value |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) {
            break;
        }
    }
    require(value <= most);
    return value;
}

void RecordReader::require(bool condition) {
    if (!condition) {
        throw Error("it is damaged or cut short");
    }
}

std::string_view RecordReader::take(std::size_t size) {
    require(size <= rest_.size());
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
}

bool Checkpoint::read_json(const std::function<void(const JsonNode&)>& read_progress) const {
    if (std::error_code unreachable; !exists(path_, unreachable)) {
        return false;
    }
    const JsonDocument document(path_);
    const JsonNode root = document.root();
    if (const auto kind = root.find(checkpoint_key); !kind || kind->text() != checkpoint_of_verify) {
        root.fail(not_a_checkpoint_of("verify --exhaustive"));
    }
    if (const auto format = root["format"].integer<std::uint32_t>(); format != json_checkpoint_format) {
        root.fail(unknown_checkpoint_format(format, json_checkpoint_format));
    }
    for (const auto& [name, now] : question_) {
        if (const std::string_view then = root[name].text(); then != now) {
            root.fail(another_question(name, then, now));
        }
    }
    read_progress(root);
    return true;
}

bool Checkpoint::read_record(std::uintmax_t largest, const std::function<void(RecordReader&, int)>& read_progress) {
    if (std::error_code unreachable; !exists(path_, unreachable)) {
        return false;
    }
    const std::string contents = read_file(path_, largest);
    try {
        const std::string_view all = contents;
        if (!all.starts_with(record_signature)) {
            throw Error(not_a_checkpoint_of("search"));
        }
        RecordReader record(all.substr(record_signature.size()));
        const std::uint64_t format = record.number();
        if (format == 0 || format > record_format) {
            throw Error(unknown_checkpoint_format(format, record_format));
        }
        RecordReader::require(all.ends_with(checksum_text(all.substr(0, all.size() - record_checksum_size))));
        read_question(record, question_);
        read_progress(record, static_cast<int>(format));
    } catch (const Error& error) {
        throw Error(path_.string() + ": " + error.what());
    }
    postpone();  // To write it again at once would take as long.
    return true;
}

void Checkpoint::write_json(const Json& progress) {
    Json all{{"format", json_checkpoint_format}, {checkpoint_key, checkpoint_of_verify}};
    for (const auto& [name, value] : question_) {
        all[name] = value;
    }
    all.update(progress);
    write(json_file(all));
}

void Checkpoint::write_record(const std::function<void(RecordWriter&)>& write_progress) {
    RecordWriter record{std::string(record_signature)};
    record.number(record_format);
    record.number(question_.size());
    for (const auto& [name, value] : question_) {
        record.text(name);
        record.text(value);
    }
    write_progress(record);
    record.bytes += checksum_text(record.bytes);
    write(record.bytes);
}

void Checkpoint::write(std::string_view contents) {
    postpone();  // Also if it fails.
    write_file(path_, contents);
}

std::optional<std::vector<Fact>> recognise_checkpoint(const std::filesystem::path& path) try {
    std::string head(4096, '\0');
    if (std::error_code unreachable; is_regular_file(path, unreachable)) {  // A pipe can be read only once.
        std::ifstream(path).read(head.data(), static_cast<std::streamsize>(head.size()));
    }
    if (head.starts_with(record_signature)) {
        return std::vector<Fact>();
    }
    if (head.find(checkpoint_of_verify) == std::string::npos) {
        return std::nullopt;
    }
    const JsonDocument document(peek_file(path), path.string());
    const JsonNode root = document.root();
    if (!root.find(checkpoint_key)) {
        return std::nullopt;
    }
    return std::vector<Fact>{{"routine", std::string(root["routine"].text())}};
} catch (const Error&) {
    return std::nullopt;
}

std::string checksum_text(std::string_view bytes) {
    return fmt::format("{:08x}", crc_of(bytes_of(bytes)));
}

}  // namespace lockstep
