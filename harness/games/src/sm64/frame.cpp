// Plays a frame, and tells its events in words for `run --explain`.
#include <fmt/ranges.h>

#include "sm64/game.hpp"
#include "sm64/words.hpp"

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
    if (step.kind == port::StepKind::hanging || step.kind == port::StepKind::water) {
        return step.kind == port::StepKind::water ? "water step" : "hanging step";
    }
    return fmt::format("{} quarter step {}", step.kind == port::StepKind::air ? "air" : "ground", step.quarter);
}

/// `lift (object 3)`, or without a name `object 3`.
std::string thing_text(std::string_view name, std::string_view details) {
    return name.empty() ? std::string(details) : fmt::format("{} ({})", name, details);
}

std::string platform_text(const std::vector<port::Object>& objects, port::ObjectId id) {
    std::string_view name;
    for (std::size_t place = 0; place < objects.size() && name.empty(); ++place) {
        const port::Object& object = objects[place];
        if (std::cmp_equal(id, object.id == port::no_object ? as_signed(place) : object.id)) {
            name = object.name;
        }
    }
    return thing_text(name, fmt::format("object {}", id));
}

std::string signals_text(port::Bits<port::Signal> signals) {
    std::vector<std::string_view> names;
    for (const Word& word : vocabulary(port::Signal{}).words) {
        if (signals.has(port::Signal{word.value})) {
            names.push_back(word.name);
        }
    }
    return fmt::to_string(fmt::join(names, ", "));
}

class Explanation final : public port::Observer {
public:
    /// A world that moves has the same names, signals and variant in each of its scenes.
    Explanation(Why& lines, const port::World& world, const port::Scene& scene)
        : lines_(lines), view_(world, scene), objects_(scene.objects()) {}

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

    void touched(const port::Actor& actor) override {
        const std::string_view kind = vocabulary(actor.interaction).name_of(static_cast<u32>(actor.interaction));
        add(fmt::format("touches {} at {}", thing_text(actor.name, fmt::format("actor {}, {}", actor.id, kind)),
                        place_text(actor.position)));
    }

    void influenced(port::Influence influence, const port::State& mario) override {
        // An action may ask the same of its surroundings several times.
        if (std::string line = influence_text(influence, mario); std::ranges::count(lines_, line) == 0) {
            add(std::move(line));
        }
    }

private:
    std::string influence_text(port::Influence influence, const port::State& mario) const {
        using enum port::Influence;
        switch (influence) {
            case platform:
                return fmt::format("carried by {} to {}, facing {}", platform_text(objects_, mario.platform),
                                   place_text(mario.pos), mario.face_yaw.units);
            case push: return "pushed away by an object to " + place_text(mario.pos);
            case instant_warp:
                return fmt::format("instant warp to {} (triangle #{})", place_text(mario.pos), mario.floor);
            case painting: return fmt::format("over a painting's floor (triangle #{})", mario.floor);
            case current: return "a current or a whirlpool adds to his step";
            case signal: return "objects signal: " + signals_text(view_.environment().signals);
            case first_person: return "the camera is in first person";
            case healing: return fmt::format("heals by 64, with heal_counter at {}", mario.heal_counter);
            case special_triple_jump: return "the save file allows the special triple jump";
            case variant: break;
        }
        const auto [release, rounding] = view_.variant();
        return fmt::format("reaches code that depends on the variant (release {}, rounding {})",
                           vocabulary(release).name_of(static_cast<u32>(release)),
                           vocabulary(rounding).name_of(static_cast<u32>(rounding)));
    }

    void add(std::string line) {
        if (++events_ <= most_events) {
            lines_.push_back(std::move(line));
        } else if (events_ == most_events + 1) {
            lines_.emplace_back("and so on");
        }
    }

    Why& lines_;
    port::WorldView view_;
    const std::vector<port::Object>& objects_;
    int events_ = 0;
};

}  // namespace

Outcome play_frame(port::State& mario, const port::World& world, const Input& input, const Scene& scene, Why* why) {
    std::unique_ptr<port::Observer> explanation;
    if (why != nullptr) {
        why->push_back("starts in " + action_text(mario.action));
        explanation = std::make_unique<Explanation>(*why, world, scene_or_own(scene, world));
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
