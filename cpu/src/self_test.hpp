// The machines lean on behaviour of Unicorn that its API does not promise. These check it, in a few milliseconds.
#pragma once

namespace lockstep::cpu {

/// Each throws std::runtime_error, naming what this build of Unicorn does differently.
void self_test_m68000();
void self_test_vr4300();

}  // namespace lockstep::cpu
