// ZX Spectrum recordings. They hold no keys: a frame is a number of opcode fetches, and what each `in` read meanwhile.
// Errors here give the cause alone.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::movies::rzx {

inline constexpr std::string_view magic = "RZX!";

/// It replaces the whole machine.
struct Snapshot {
    std::size_t frame = 0;   ///< How many frames come before it.
    std::size_t offset = 0;  ///< Of its block in the file.
    std::string block;

    /// The block only names a file that was kept beside the recording.
    bool is_external() const;
    /// The .z80, .szx or .sna file. Throws Error if it is damaged.
    std::string file() const;
};

struct Frame {
    std::uint32_t first_read;  ///< In Recording::reads.
    std::uint16_t read_count;
    std::uint16_t fetches;
};

struct Recording {
    std::string creator;
    std::vector<Snapshot> snapshots;  ///< In order.
    std::vector<Frame> frames;
    std::string reads;

    std::string_view reads_of(const Frame& frame) const {
        return std::string_view(reads).substr(frame.first_read, frame.read_count);
    }
    /// The one to load just before that frame, or null.
    const Snapshot* snapshot_before(std::size_t frame) const;
};

/// Without unpacking the frames. Throws Error for a damaged file.
std::vector<Snapshot> snapshots_in(std::string_view contents);

}  // namespace lockstep::movies::rzx
