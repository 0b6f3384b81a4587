// What goes into a frame, and how a frame or a call ends.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// The controls during one frame.
struct Input {
    std::uint32_t buttons = 0;           ///< Bit n is Game::buttons[n].
    std::array<std::int32_t, 4> axes{};  ///< By the slots of Game::axes.

    constexpr bool holds(std::size_t button) const { return ((buttons >> button) & 1U) != 0; }
    bool operator==(const Input&) const = default;
};

/// The exits that any routine may take. It may name more.
namespace exits {
inline constexpr std::string_view returned = "return";
inline constexpr std::string_view trap = "trap";                  ///< The console would crash.
inline constexpr std::string_view budget = "budget";              ///< It does not end.
inline constexpr std::string_view out_of_scope = "out_of_scope";  ///< The reference does not model what follows.
inline constexpr std::string_view unstated = "unstated";          ///< A port need not say how it left.
}  // namespace exits

struct Outcome {
    std::string_view exit = exits::returned;            ///< A literal, or text that the side owns.
    std::string cause;                                  ///< For people: why it trapped or left the model.
    std::vector<std::string> strays;                    ///< Each change that it had no right to make, in words.
    const std::vector<std::size_t>* omitted = nullptr;  ///< The slots that a port does not report; the side owns it.

    bool reports(std::size_t slot) const { return omitted == nullptr || !std::ranges::binary_search(*omitted, slot); }
    /// It did not end the run.
    bool goes_on() const { return exit == exits::returned || exit == exits::unstated; }
    /// Whether the fields mean anything afterwards.
    bool completed() const { return exit != exits::trap && exit != exits::budget && exit != exits::out_of_scope; }
};

}  // namespace lockstep
