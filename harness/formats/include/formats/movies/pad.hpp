// The consoles whose controllers lockstep understands.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace lockstep::movies {

enum class Console { other, mega_drive, nintendo_64 };

/// One controller during one frame of a movie.
struct Pad {
    std::uint16_t buttons = 0;  ///< By Button::bit. A .m64 may also set the two bits that are no button.
    std::int8_t x = 0;          ///< Right and up are positive.
    std::int8_t y = 0;

    bool operator==(const Pad&) const = default;
};

struct Button {
    std::string_view name;  ///< As a scenario has it, if the game models it.
    std::uint16_t bit;
    std::string_view bizhawk_name;
    char bizhawk_letter;
};

/// Empty for Console::other.
std::span<const Button> buttons_of(Console console);
std::string_view name_of(Console console);
/// `a, b`
std::string button_names(Console console, unsigned bits);

}  // namespace lockstep::movies
