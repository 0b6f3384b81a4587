// Plays a frame, and tells its events in words for `run --explain`.
#include <fmt/format.h>

#include "sm64/game.hpp"

namespace lockstep::games::sm64 {
namespace {

/// Only a loop of actions has this many.
constexpr int most_events = 40;

/// Its name, or its number if it has none.
std::string action_text(port::Action action) {
    const std::string_view name = port::name_of(action);
    return name.empty() ? fmt::format("0x{:08X}", static_cast<u32>(action)) : std::string(name);
}

std::string number_text(port::Float number) {
    return to_text(Type::f32, from_float(number.value()));
}

std::string place_text(const port::Vec3& place) {
    return fmt::format("({}, {}, {})", number_text(place.x), number_text(place.y), number_text(place.z));
}

std::string hit_text(std::string_view kind, port::SurfaceHit hit) {
    if (hit.surface == port::no_surface) {
        return fmt::format("no {}", kind);
    }
    return fmt::format("{} #{} at {}", kind, hit.surface, number_text(hit.height));
}

std::string triangles_text(const port::Surroundings& found) {
    std::string text = hit_text("floor", found.floor) + ", " + hit_text("ceiling", found.ceil);
    if (found.upper_wall != port::no_surface) {
        text += fmt::format(", upper wall #{}", found.upper_wall);
    }
    if (found.lower_wall != port::no_surface) {
        text += fmt::format(", lower wall #{}", found.lower_wall);
    }
    return text;
}

std::string step_name(const port::StepReport& step) {
    if (step.kind == port::StepKind::hanging) {
        return "hanging step";
    }
    return fmt::format("{} quarter step {}", step.kind == port::StepKind::air ? "air" : "ground", step.quarter);
}

class Explanation final : public port::Observer {
public:
    explicit Explanation(Why& lines) : lines_(lines) {}

    void action_entered(port::Action from, port::Action to, u32 argument, std::string_view cause) override {
        const std::string with = argument == 0 ? "" : fmt::format(" (argument {})", argument);
        add(fmt::format("{} -> {}{}: {}", action_text(from), action_text(to), with, cause));
    }

    void stepped(const port::StepReport& step) override {
        const std::string intended = place_text(step.intended);
        const std::string reached = place_text(step.reached);
        add(fmt::format("{} to {}: {}{}; {}", step_name(step), intended, step.outcome,
                        reached == intended ? "" : ", now at " + reached, triangles_text(step.found)));
    }

    void noted(std::string_view event, port::SurfaceId surface) override {
        add(surface == port::no_surface ? std::string(event) : fmt::format("{} (triangle #{})", event, surface));
    }

private:
    void add(std::string line) {
        if (++events_ <= most_events) {
            lines_.push_back(std::move(line));
        } else if (events_ == most_events + 1) {
            lines_.emplace_back("and so on");
        }
    }

    Why& lines_;
    int events_ = 0;
};

}  // namespace

Outcome play_frame(port::State& mario, const port::World& world, const Input& input, const Scene& scene, Why* why) {
    std::unique_ptr<port::Observer> explanation;
    if (why != nullptr) {
        why->push_back("starts in " + action_text(mario.action));
        explanation = std::make_unique<Explanation>(*why);
    }
    const port::Outcome ended =
        scene.data ? port::step(mario, world, scene.as<port::Scene>(), pad_of(input), explanation.get())
                   : port::step(mario, world, pad_of(input), explanation.get());
    Outcome outcome = outcome_of(ended, mario.warp == port::Warp::none ? exits::returned : warp_exit);
    if (ended.exit != port::Exit::returned) {
        outcome.cause = fmt::format("in {}: {}", action_text(ended.action), ended.cause);
    }
    return outcome;
}

}  // namespace lockstep::games::sm64
