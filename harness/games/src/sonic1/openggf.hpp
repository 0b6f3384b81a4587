// Traces of Sonic 1 as the OpenGGF project records them: a folder with metadata.json and physics.csv.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/game.hpp"

namespace lockstep::games::sonic1::openggf {

/// Our fields that such a trace has.
inline constexpr std::array<std::string_view, 14> fields{"x",       "x_sub",        "y",       "y_sub",       "x_speed",
                                                         "y_speed", "ground_speed", "angle",   "facing_left", "in_air",
                                                         "rolling", "roll_jump",    "pushing", "underwater"};

/// In Row::input, any of the three jump buttons. The directions are the pad's own bits.
inline constexpr std::uint32_t jump_bit = 0x10;

/// The state after its own input.
struct Row {
    std::array<std::int32_t, fields.size()> values;
    std::uint32_t input;
    bool outside_model;       ///< He stands on an object, or is hurt or dying.
    std::optional<bool> lag;  ///< Nothing if the trace has no counter to tell by.
    /// The game's counts of its vertical interrupts and of the act's frames, if the trace has them.
    std::optional<std::uint16_t> vblank_count;
    std::optional<std::uint16_t> level_frames;
};

struct Recording {
    std::string level;  ///< `ghz1`; empty if it does not say.
    std::filesystem::path table;
    std::vector<Row> rows;
};

/// The folder that `path` is, or whose metadata.json or physics.csv it is, if that holds both.
std::optional<std::filesystem::path> find_folder(const std::filesystem::path& path);

/// `types` are the game's fields. Throws Error for a damaged trace, or one of another game.
Recording read(const std::filesystem::path& folder, const Fields& types);

std::shared_ptr<const TraceImporter> importer();

}  // namespace lockstep::games::sonic1::openggf
