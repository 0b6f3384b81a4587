// Turns OpenGGF's recording of the whole game into a scenario, and the part of a trace that it has.
#pragma once

#include "formats/openggf.hpp"
#include "model/scenario.hpp"

namespace lockstep {

/// Rows are counted from 0, as in the recording.
struct ImportedPlay {
    Scenario scenario;
    std::string trace;
    std::vector<std::size_t> lag_rows;      ///< Dropped.
    std::vector<std::size_t> pressed_rows;  ///< He jumped with jump already held, so another button was pressed.
    std::size_t frames_outside_model = 0;
    std::size_t first_frame_outside_model = 0;  ///< Of the scenario.
};

/// The first of `rows` is the start. Every value of the trace is the recording's own. The reference plays along only to
/// supply what that lacks: the start's other fields, which repeated rows are lag, and which jump button is down.
ImportedPlay import_play(const openggf::Recording& recording, Range rows, const Game& game, const World& world);

}  // namespace lockstep
