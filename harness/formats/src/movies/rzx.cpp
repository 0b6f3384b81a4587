// libspectrum's reader trusts a block's length and its count of frames, so that a damaged file can hang or abort it.
#include "formats/movies/rzx.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <new>

#include <fmt/format.h>
#include <zlib.h>

#include "each_format.hpp"
#include "formats/file.hpp"
#include "model/scenario.hpp"

namespace lockstep::movies::rzx {
namespace {

constexpr std::size_t file_header = 10;
constexpr std::size_t block_header = 5;

// Others, such as signatures, do not affect play.
constexpr std::uint32_t creator_block = 0x10;
constexpr std::uint32_t snapshot_block = 0x30;
constexpr std::uint32_t input_block = 0x80;

constexpr std::size_t snapshot_header = 17;
constexpr std::size_t input_header = 18;
constexpr std::size_t frame_header = 4;

// A block's flags.
constexpr std::uint32_t external = 1;
constexpr std::uint32_t encrypted = 1;
constexpr std::uint32_t compressed = 2;

/// In place of a count: the frame reads what the one before it did.
constexpr std::uint32_t same_reads = 0xFFFF;

constexpr std::size_t largest_snapshot = 4 * mebibyte;
constexpr std::size_t most_input = 64 * mebibyte;

struct Block {
    std::size_t offset;
    std::string_view bytes;

    [[noreturn]] void damaged() const {
        throw Error(fmt::format("a .rzx file whose block at byte {} is damaged or cut short", offset));
    }

    std::string_view from(std::size_t at) const {
        if (at > bytes.size()) {
            damaged();
        }
        return bytes.substr(at);
    }

    std::uint32_t number(std::size_t at, std::size_t size) const {
        from(at + size);
        return little_endian(bytes.substr(at, size));
    }

    /// What follows the header. It stops soon after `limit` bytes.
    std::string body(std::size_t header, std::uint32_t flags, std::size_t limit) const {
        const std::string_view data = from(header);
        if ((flags & compressed) == 0) {
            return std::string(data.substr(0, limit + 1));
        }
        z_stream stream{.next_in = const_cast<Bytef*>(bytes_of(data).data()),
                        .avail_in = static_cast<uInt>(data.size())};
        if (inflateInit(&stream) != Z_OK) {
            throw std::bad_alloc();
        }
        const std::unique_ptr<z_stream, decltype(&inflateEnd)> ender(&stream, &inflateEnd);
        std::string inflated;
        std::array<char, 16384> piece{};
        for (int status = Z_OK; status != Z_STREAM_END && inflated.size() <= limit;) {
            stream.next_out = reinterpret_cast<Bytef*>(piece.data());
            stream.avail_out = piece.size();
            status = inflate(&stream, Z_NO_FLUSH);
            if (status != Z_OK && status != Z_STREAM_END) {
                damaged();
            }
            inflated.append(piece.data(), piece.size() - stream.avail_out);
        }
        return inflated;
    }
};

void for_each_block(std::string_view contents, const auto& visit) {
    if (contents.size() < file_header) {
        throw Error("a .rzx file that is cut short in its header");
    }
    for (std::size_t offset = file_header; offset < contents.size();) {
        const Block rest{offset, contents.substr(offset)};
        const std::size_t size = rest.number(1, 4);
        if (size < block_header || size > rest.bytes.size()) {
            rest.damaged();
        }
        visit(rest.number(0, 1), Block{offset, rest.bytes.substr(0, size)});
        offset += size;
    }
}

void add_snapshot(std::vector<Snapshot>& snapshots, const Block& block, std::size_t frame) {
    constexpr std::size_t most_snapshots = 100'000;
    if (block.bytes.size() < snapshot_header) {
        block.damaged();
    }
    if (snapshots.size() == most_snapshots) {
        throw Error("the recording goes past the limit of 100,000 snapshots");
    }
    snapshots.push_back({frame, block.offset, std::string(block.bytes)});
}

/// `room` is how much more may be unpacked.
void add_frames(Recording& recording, const Block& block, std::size_t& room) {
    const std::size_t count = block.number(5, 4);
    const std::uint32_t flags = block.number(14, 4);
    if ((flags & encrypted) != 0) {
        throw Error(fmt::format("the frames at byte {} are encrypted, as for a competition", block.offset));
    }
    if (count > most_frames - recording.frames.size()) {
        throw Error("the movie goes past the limit of 10 million frames");
    }
    if (count == 0) {
        return;
    }
    const std::string body = block.body(input_header, flags, room);
    if (body.size() > room) {
        throw Error(fmt::format("once unpacked, its frames go past the limit of {} MiB", most_input / mebibyte));
    }
    room -= body.size();

    Block rest{block.offset, body};
    for (std::size_t i = 0; i < count; ++i) {
        Frame frame = recording.frames.empty() ? Frame{} : recording.frames.back();
        frame.fetches = static_cast<std::uint16_t>(rest.number(0, 2));
        std::size_t stored = 0;
        if (const std::uint32_t reads = rest.number(2, 2); reads != same_reads) {
            stored = reads;
            frame.first_read = static_cast<std::uint32_t>(recording.reads.size());
            frame.read_count = static_cast<std::uint16_t>(reads);
        }
        recording.reads += rest.bytes.substr(frame_header, stored);
        rest.bytes = rest.from(frame_header + stored);
        recording.frames.push_back(frame);
    }
}

Recording read_recording(std::string_view contents) {
    Recording recording;
    std::size_t room = most_input;
    for_each_block(contents, [&](std::uint32_t kind, const Block& block) {
        if (kind == creator_block) {
            recording.creator = line_of(block.from(block_header).substr(0, 20));
        } else if (kind == snapshot_block) {
            add_snapshot(recording.snapshots, block, recording.frames.size());
        } else if (kind == input_block) {
            add_frames(recording, block, room);
        }
    });
    return recording;
}

}  // namespace

bool Snapshot::is_external() const {
    return (Block{offset, block}.number(5, 4) & external) != 0;
}

std::string Snapshot::file() const {
    const Block stored{offset, block};
    std::string contents = stored.body(snapshot_header, stored.number(5, 4), largest_snapshot);
    if (contents.size() != stored.number(13, 4) || contents.size() > largest_snapshot) {
        stored.damaged();
    }
    return contents;
}

const Snapshot* Recording::snapshot_before(std::size_t frame) const {
    const auto after = std::ranges::upper_bound(snapshots, frame, {}, &Snapshot::frame);
    return after != snapshots.begin() && std::prev(after)->frame == frame ? &*std::prev(after) : nullptr;
}

std::vector<Snapshot> snapshots_in(std::string_view contents) {
    std::vector<Snapshot> snapshots;
    std::size_t frames = 0;
    for_each_block(contents, [&](std::uint32_t kind, const Block& block) {
        if (kind == snapshot_block) {
            add_snapshot(snapshots, block, frames);
        } else if (kind == input_block) {
            frames += block.number(5, 4);
        }
    });
    return snapshots;
}

Movie read(const std::string& name, std::string_view contents) try {
    Movie movie{.format = Format::rzx, .platform = "ZX Spectrum"};
    movie.recording = std::make_shared<const Recording>(read_recording(contents));
    const Recording& recording = *movie.recording;
    movie.pads.resize(recording.frames.size());
    const Snapshot* const start = recording.snapshot_before(0);
    movie.from_savestate = true;
    movie.facts = {{"emulator", recording.creator},
                   {"start", start == nullptr || start->is_external() ? "a snapshot that it lacks" : "snapshot"},
                   {"snapshots", fmt::to_string(recording.snapshots.size())}};
    return movie;
} catch (const Error& error) {
    throw Error(fmt::format("{}: {}", name, error.what()));
}

}  // namespace lockstep::movies::rzx
