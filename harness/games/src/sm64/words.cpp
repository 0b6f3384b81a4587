#include "sm64/words.hpp"

#include <algorithm>

#include "sm64/port.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr Word word_for(std::string_view name, auto value) {
    return {name, static_cast<u32>(value)};
}

}  // namespace

std::string_view Vocabulary::name_of(u32 value) const {
    const auto found = std::ranges::find(words, value, &Word::value);
    return found == words.end() ? std::string_view() : found->name;
}

Vocabulary vocabulary(port::Interaction /*any*/) {
    using enum port::Interaction;
    static constexpr std::array words{word_for("none", none),
                                      word_for("hoot", hoot),
                                      word_for("grabbable", grabbable),
                                      word_for("door", door),
                                      word_for("damage", damage),
                                      word_for("coin", coin),
                                      word_for("cap", cap),
                                      word_for("pole", pole),
                                      word_for("koopa", koopa),
                                      word_for("punchable", punchable),
                                      word_for("breakable", breakable),
                                      word_for("strong_wind", strong_wind),
                                      word_for("warp_door", warp_door),
                                      word_for("star_or_key", star_or_key),
                                      word_for("warp", warp),
                                      word_for("cannon_base", cannon_base),
                                      word_for("bounce_top", bounce_top),
                                      word_for("water_ring", water_ring),
                                      word_for("bully", bully),
                                      word_for("flame", flame),
                                      word_for("koopa_shell", koopa_shell),
                                      word_for("bounce_top_2", bounce_top_2),
                                      word_for("mr_blizzard", mr_blizzard),
                                      word_for("hit_from_below", hit_from_below),
                                      word_for("text", text),
                                      word_for("tornado", tornado),
                                      word_for("whirlpool", whirlpool),
                                      word_for("clam_or_bubba", clam_or_bubba),
                                      word_for("bbh_entrance", bbh_entrance),
                                      word_for("snufit_bullet", snufit_bullet),
                                      word_for("shock", shock),
                                      word_for("igloo_barrier", igloo_barrier)};
    return {"interaction", words, true};
}

Vocabulary vocabulary(port::Subtype /*any*/) {
    using enum port::Subtype;
    static constexpr std::array words{word_for("fading_warp", fading_warp),
                                      word_for("harmless", harmless),
                                      word_for("grabs_mario", grabs_mario),
                                      word_for("big_knockback", big_knockback),
                                      word_for("holdable_npc", holdable_npc),
                                      word_for("star_door", star_door),
                                      word_for("drop_immediately", drop_immediately),
                                      word_for("twirl_bounce", twirl_bounce),
                                      word_for("kickable", kickable),
                                      word_for("not_grabbable", not_grabbable),
                                      word_for("no_exit", no_exit),
                                      word_for("grand_star", grand_star),
                                      word_for("sign", sign),
                                      word_for("eats_mario", eats_mario),
                                      word_for("npc", npc)};
    return {"subtype", words, true};
}

Vocabulary vocabulary(port::Breed /*any*/) {
    using enum port::Breed;
    static constexpr std::array words{word_for("other", other),           word_for("bowser", bowser),
                                      word_for("crazy_box", crazy_box),   word_for("water_shell", water_shell),
                                      word_for("giant_pole", giant_pole), word_for("normal_cap", normal_cap),
                                      word_for("metal_cap", metal_cap),   word_for("wing_cap", wing_cap),
                                      word_for("vanish_cap", vanish_cap)};
    return {"breed", words};
}

Vocabulary vocabulary(port::Lock /*any*/) {
    using enum port::Lock;
    static constexpr std::array words{word_for("open", open), word_for("unlockable", unlockable),
                                      word_for("shut", shut)};
    return {"lock", words};
}

Vocabulary vocabulary(port::Push::When /*any*/) {
    using enum port::Push::When;
    static constexpr std::array words{word_for("before_platform", before_platform),
                                      word_for("before_update", before_update), word_for("after_update", after_update)};
    return {"moment", words};
}

Vocabulary vocabulary(port::Signal /*any*/) {
    using enum port::Signal;
    static constexpr std::array words{word_for("stunned", stunned),
                                      word_for("knocked_back", knocked_back),
                                      word_for("thrown", thrown),
                                      word_for("drop_object", drop_object),
                                      word_for("shockwave", shockwave),
                                      word_for("set_down", set_down),
                                      word_for("dropped_by_hoot", dropped_by_hoot)};
    return {"signal", words, true};
}

Vocabulary vocabulary(port::Release /*any*/) {
    using enum port::Release;
    static constexpr std::array words{word_for("us", us), word_for("jp", jp)};
    return {"release", words};
}

Vocabulary vocabulary(port::Rounding /*any*/) {
    using enum port::Rounding;
    static constexpr std::array words{word_for("nearest", nearest), word_for("wii_vc", wii_vc)};
    return {"rounding", words};
}

}  // namespace lockstep::games::sm64
