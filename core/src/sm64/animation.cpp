#include "sm64/animation.hpp"

#include <array>

namespace lockstep::sm64 {
namespace {

enum class Playback : u8 { loop, once, loop_back, once_back };
using enum Playback;

struct Timing {
    Playback playback;
    i16 length;
    i16 first_frame = 0;  ///< A loop goes back to frame 0 all the same.

    bool backwards() const { return playback == loop_back || playback == once_back; }
    bool loops() const { return playback == loop || playback == loop_back; }
};

// clang-format off
constexpr std::array<Timing, animation_count> timings{{
    /*   0 */ {once, 34}, {once, 80}, {once, 1}, {once, 64}, {once, 33},
    /*   5 */ {loop, 90}, {once, 12}, {once, 1}, {once, 20, 1}, {loop, 52},
    /*  10 */ {once, 36}, {once, 17}, {once_back, 17, 16}, {loop, 112}, {once, 1},
    /*  15 */ {once, 1}, {once, 18, 1}, {once, 16}, {once, 18}, {once, 23},
    /*  20 */ {once, 15}, {loop, 15}, {loop, 100}, {loop, 76}, {loop, 100, 42},
    /*  25 */ {once, 86}, {once, 17}, {loop, 64}, {once, 10}, {loop, 35},
    /*  30 */ {loop, 30}, {once, 21}, {once, 96}, {once, 35}, {once, 27},
    /*  35 */ {once, 100}, {once, 120}, {once, 100}, {once, 94}, {once, 112},
    /*  40 */ {once, 15}, {loop, 10}, {loop, 40}, {loop, 40}, {once, 80},
    /*  45 */ {once, 1}, {once, 47}, {once, 100}, {loop, 90}, {once, 140},
    /*  50 */ {once, 96}, {loop, 50}, {once, 16}, {once, 54}, {once, 46, 10},
    /*  55 */ {once, 100}, {once, 12}, {once, 155}, {once, 6}, {once, 16},
    /*  60 */ {once, 11}, {once, 11, 10}, {once, 155}, {loop, 61}, {once, 19},
    /*  65 */ {once, 10}, {once, 16, 2}, {once, 2}, {once, 15}, {once, 1},
    /*  70 */ {once, 14, 1}, {once, 11}, {loop, 77}, {once, 16}, {once, 8},
    /*  75 */ {once, 18}, {once, 9}, {once, 12}, {once, 38, 22}, {once, 21},
    /*  80 */ {once, 6}, {once, 14}, {once, 11}, {once, 25}, {once, 30},
    /*  85 */ {once, 152}, {once, 1}, {once, 24, 9}, {loop, 20}, {once, 37},
    /*  90 */ {once, 38}, {once, 10}, {once, 20}, {once, 19}, {once, 155},
    /*  95 */ {once, 60}, {once, 50}, {once, 147}, {once, 10}, {loop, 33},
    /* 100 */ {loop, 18}, {once, 21}, {once, 26}, {once, 5}, {once, 4},
    /* 105 */ {once, 10}, {once, 13}, {once, 11}, {loop, 27}, {once, 18},
    /* 110 */ {once, 16}, {loop, 10}, {loop_back, 10}, {once, 24}, {loop, 72},
    /* 115 */ {loop, 72}, {once, 24}, {once, 24}, {once, 100}, {loop, 100},
    /* 120 */ {loop, 149}, {once, 53}, {loop, 6}, {once, 30}, {once, 30},
    /* 125 */ {loop, 40}, {loop, 90}, {loop, 64}, {loop, 64}, {once, 50},
    /* 130 */ {once, 67}, {once, 59}, {once, 64}, {loop, 40}, {once, 40},
    /* 135 */ {loop, 50}, {once, 20}, {once, 20, 20}, {once, 40}, {once, 37},
    /* 140 */ {once, 8}, {once, 14}, {once, 1}, {once, 20, 1}, {once, 15},
    /* 145 */ {loop, 8}, {loop, 116, 27}, {once, 10}, {once, 1}, {once, 5},
    /* 150 */ {once, 10}, {once, 6}, {loop, 90}, {loop, 92}, {once, 8},
    /* 155 */ {once, 8}, {once, 64}, {once, 26}, {once, 50}, {once, 16},
    /* 160 */ {once, 10}, {loop, 24}, {once, 23}, {once, 30}, {loop, 30},
    /* 165 */ {once, 80}, {once, 70}, {once, 40}, {once, 50}, {once, 20},
    /* 170 */ {once, 13}, {once, 10}, {loop, 24, 8}, {once, 25}, {once, 11},
    /* 175 */ {once, 25}, {once, 5}, {once, 28}, {loop, 30}, {once, 83},
    /* 180 */ {once, 24}, {once, 20}, {once, 20, 19}, {once, 40}, {loop, 50},
    /* 185 */ {once, 25}, {loop, 20}, {loop, 97}, {once, 1}, {once, 18, 1},
    /* 190 */ {once, 10}, {once, 24}, {once, 32}, {once, 36}, {loop, 90},
    /* 195 */ {once, 30}, {once, 30}, {once, 30}, {loop, 50}, {loop, 50},
    /* 200 */ {once, 20, 6}, {once, 21}, {loop, 30, 25}, {once, 17}, {once, 1},
    /* 205 */ {once, 63}, {once, 18}, {once, 42}, {once, 14},
}};
// clang-format on

const Timing& timing_of(const State& m) {
    if (m.animation.loaded < 0 || m.animation.loaded >= animation_count) {
        halt(Exit::out_of_scope, "the loaded animation is not one of Mario's");
    }
    return timings[as_unsigned(m.animation.loaded)];
}

constexpr i32 to_fixed(i32 frame) {
    return wrapping_mul(frame, 0x10000);
}

constexpr i16 whole_part(i32 fixed) {
    return wrap<i16>(shift_right(fixed, 16));
}

/// Whether it is another than the one playing.
bool load(State& m, Animation animation) {
    const auto id = static_cast<i16>(animation);
    const bool changed = m.animation.id != id;
    m.animation.id = m.animation.loaded = id;
    return changed;
}

}  // namespace

i16 play(State& m, Animation animation) {
    if (load(m, animation)) {
        const Timing& timing = timing_of(m);
        m.animation.rate = 0;
        m.animation.frame = wrapping_add(timing.first_frame, timing.backwards() ? 1 : -1);
    }
    return m.animation.frame;
}

void play_at_rate(State& m, Animation animation, i32 rate) {
    if (load(m, animation)) {
        m.animation.frame_fixed = wrapping_sub(to_fixed(timing_of(m).first_frame), rate);
        m.animation.frame = whole_part(m.animation.frame_fixed);
    }
    m.animation.rate = rate;
}

void skip_animation_to(State& m, i16 frame) {
    const i32 direction = timing_of(m).backwards() ? -1 : 1;
    if (m.animation.rate != 0) {
        m.animation.frame_fixed = wrapping_sub(to_fixed(frame), wrapping_mul(m.animation.rate, direction));
    } else {
        m.animation.frame = wrap<i16>(frame - direction);
    }
}

i16 animation_length(const State& m) {
    return timing_of(m).length;
}

bool animation_passes(const State& m, i16 frame) {
    const AnimationState& now = m.animation;
    if (now.rate == 0) {
        return now.frame + 1 == frame;
    }
    return now.frame_fixed < to_fixed(frame) && to_fixed(frame) <= wrapping_add(now.frame_fixed, now.rate);
}

void advance_animation(State& m) {
    const Timing& timing = timing_of(m);
    AnimationState& now = m.animation;
    const i32 direction = timing.backwards() ? -1 : 1;
    const i32 fixed = now.rate != 0 ? wrapping_add(now.frame_fixed, wrapping_mul(now.rate, direction))
                                    : to_fixed(now.frame + direction);
    now.frame = whole_part(fixed);
    if (timing.backwards() ? now.frame < 0 : now.frame >= timing.length) {
        const bool to_last_frame = timing.backwards() == timing.loops();
        now.frame = wrap<i16>(to_last_frame ? timing.length - 1 : 0);
    }
    now.frame_fixed = to_fixed(now.frame) | (fixed & 0xFFFF);
}

i16 next_animation_frame(const State& m) {
    State later = m;
    advance_animation(later);
    return later.animation.frame;
}

}  // namespace lockstep::sm64
