// Loads a library and answers requests with it, in a process of its own. Nothing else survives every way in which C can
// fail, keeps a wild write or a changed rounding mode from the side that it is compared with, and gives each thread its
// own globals.
#pragma once

namespace lockstep::library {

/// All that a process does that was started under host_name. It ends when lockstep has no more to ask.
[[noreturn]] void be_host();

}  // namespace lockstep::library
