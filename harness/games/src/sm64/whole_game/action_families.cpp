#include "action_families.hpp"

#include <algorithm>

namespace lockstep::games::sm64 {
namespace {

struct ActionFamily {
    std::string_view name;
    std::vector<u32> ids;  ///< The low nine bits of its actions.
};

const std::vector<ActionFamily>& action_families() {
    static const std::vector<ActionFamily> families{
        {"holding", {0x006, 0x007, 0x008, 0x034, 0x035, 0x036, 0x03F, 0x042, 0x047, 0x04B, 0x054, 0x055, 0x074,
                     0x075, 0x077, 0x0A0, 0x0A1, 0x0A2, 0x0A3, 0x0AB, 0x0AE, 0x183, 0x185, 0x187, 0x188, 0x189}},
        {"holding_bowser", {0x190, 0x191, 0x192}},
        {"riding_shell", {0x046, 0x09A, 0x09B}},
        {"riding_hoot", {0x0A8}},
        {"flying", {0x094, 0x099}},
        {"cannon", {0x098, 0x171}},
        {"pole", {0x08D, 0x140, 0x141, 0x142, 0x143, 0x144, 0x145}},
        {"swimming", {0x089}},
        {"sleeping", {0x002, 0x003, 0x004, 0x00B}},
        {"first_person", {0x027}},
        {"stomped", {0x026}},
        {"burning", {0x049, 0x0B4, 0x0B5}},
        {"soft_knockback", {0x064, 0x065}},
        {"grabbed_or_thrown", {0x0BD, 0x0BE, 0x170}},
        {"blown", {0x0B8, 0x172}},
        {"death_exit", {0x067}},
        {"special_triple_jump", {0x0AF}},
    };
    return families;
}

}  // namespace

std::string_view unmodelled_family(port::Action action) {
    constexpr u32 id_bits = 0x1FF;
    constexpr u32 metal_under_water = 1U << 14;
    if (port::is_modelled(action)) {
        return {};
    }
    const auto number = static_cast<u32>(action);
    if (action_group(action) == ActionGroup::submerged) {
        return (number & metal_under_water) != 0 ? "metal_under_water" : "swimming";
    }
    if (action_group(action) == ActionGroup::cutscene) {
        return "cutscene_ended";  // A frame that is spent in one is `cutscene`.
    }
    for (const auto& [name, ids] : action_families()) {
        if (std::ranges::count(ids, number & id_bits) != 0) {
            return name;
        }
    }
    return "other_action";
}

}  // namespace lockstep::games::sm64
