// Why things happened in a frame.
#pragma once

#include <string_view>

#include "lockstep/sm64/world.hpp"

namespace lockstep::sm64 {

/// What the collision queries found around one place.
struct Surroundings {
    Vec3 pos;  ///< After the walls have pushed.
    SurfaceId upper_wall;
    SurfaceId lower_wall;
    SurfaceHit floor;
    SurfaceHit ceil;
};

enum class StepKind { air, ground, hanging, water };

struct StepReport {
    StepKind kind;
    int quarter;  ///< 1 to 4; 0 for a step that is not one of four.
    Vec3 intended;
    Surroundings found;
    Vec3 reached;
    std::string_view outcome;
};

/// Something beside terrain, the pad and touches that bears on a frame.
enum class Influence {
    platform,
    push,
    instant_warp,
    painting,
    current,  ///< Flowing water or a whirlpool.
    signal,
    first_person,
    healing,
    special_triple_jump,
    variant,  ///< The frame reached code that differs from the US release's on a Nintendo 64.
};

/// Is told of events as they happen. The texts are string literals, for people: their wording may change.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void action_entered(Action from, Action to, u32 argument, std::string_view cause) = 0;
    virtual void stepped(const StepReport& step) = 0;

    /// Something else moved or stopped Mario. `surface` may be no_surface.
    virtual void noted(std::string_view event, SurfaceId surface) = 0;

    /// A pass of the action loop is about to run it.
    virtual void running(Action /*action*/) {}

    /// He answers its touch. If he overlaps several, not all get an answer.
    virtual void touched(const Actor& /*actor*/) {}

    /// `mario` is as it left him.
    virtual void influenced(Influence /*influence*/, const State& /*mario*/) {}
};

}  // namespace lockstep::sm64
