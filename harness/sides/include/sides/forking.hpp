#pragma once

#include <string_view>

namespace lockstep {

/// Each caller and player of such a side forks when it is made. Do that while no other thread runs: a lock that one
/// holds at that moment stays held in the child for ever.
constexpr bool forks(std::string_view side_name) {
    return side_name.starts_with("lib:");
}

}  // namespace lockstep
