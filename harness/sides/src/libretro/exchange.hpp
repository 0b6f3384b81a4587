// What passes between lockstep and a core's host. A request is one letter on the host's input, with its payload in the
// memory that they share. The host leaves its answer there, and prints a line that is empty or says what went wrong.
#pragma once

#include <array>
#include <cstdint>

namespace lockstep::libretro {

/// The name under which lockstep's own program is started to be that host.
inline constexpr const char* core_host_name = "lockstep-core";

namespace request {
inline constexpr char load = 'l';  ///< Takes the paths of the core and the cartridge, each ended by a NUL.
inline constexpr char run = 'r';   ///< Takes a movies::Pad for each frame.
inline constexpr char save = 's';
inline constexpr char restore = 'u';
}  // namespace request

struct Exchange {
    std::array<std::uint8_t, 0x10000> ram;
    std::size_t size;
    std::array<char, 0x2000000> payload;
};

[[noreturn]] void be_core_host();

}  // namespace lockstep::libretro
