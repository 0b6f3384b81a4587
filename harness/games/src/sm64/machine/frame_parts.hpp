// The parts of `bind_frames`.
#pragma once

#include "program.hpp"

namespace lockstep::games::sm64 {

/// The fields that only whole frames have.
Placement place_frame_fields(const Program& program);

/// Replaces the routines that need hardware, the camera or objects' behaviours. The binding has its frame already.
void add_stand_ins(Binding& binding, const Program& program);

/// Says where Mario's own code begins and ends, for the count of its branches.
void bound_marios_code(FrameBinding& frame, const Program& program);

}  // namespace lockstep::games::sm64
