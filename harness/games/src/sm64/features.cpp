// What a port of Mario may lack, and which of that a frame needs.
#include "model/features.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "sm64/game.hpp"
#include "sm64/words.hpp"

namespace lockstep::games::sm64 {
namespace {

/// Mario's first features, in the order of `things`. One for each Interaction follows them, and then the actions.
enum class Thing : std::size_t {
    object,
    far_object,
    platform,
    push,
    instant_warp,
    painting,
    current,
    signal,
    look,
    healing,
    progress,
    jp,
    wii_vc,
};

constexpr auto things = std::to_array<std::pair<const char*, const char*>>({
    {"object", "an object's surfaces"},
    {"far_object", "an object that is not solid, since he is beyond its collision distance"},
    {"platform", "an object that carries or turns him"},
    {"push", "a cylinder that shoves him out"},
    {"instant_warp", "a floor that moves him elsewhere"},
    {"painting", "a floor that leads into a course"},
    {"current", "flowing water, or a whirlpool's pull"},
    {"signal", "what objects tell him without touching him"},
    {"look", "the camera in first person"},
    {"healing", "a heal_counter above 0"},
    {"progress", "the special triple jump"},
    {"jp", "where the Japanese release differs"},
    {"wii_vc", "the Wii Virtual Console's rounding, which reaches every surface"},
});

constexpr std::size_t interaction_bits = std::bit_width(static_cast<u32>(port::Interaction::igloo_barrier));
constexpr std::size_t first_action_feature = things.size() + interaction_bits;

FeatureSet feature(Thing thing, bool applies = true) {
    return FeatureSet().set(static_cast<std::size_t>(thing), applies);
}

FeatureSet feature(port::Interaction kinds, bool applies = true) {
    return applies ? FeatureSet(static_cast<u32>(kinds) & ((1U << interaction_bits) - 1)) << things.size() : 0;
}

/// The modelled actions, in the order of their features. One more feature stands for all the others.
const std::vector<port::ActionInfo>& feature_actions() {
    static const std::vector<port::ActionInfo> actions = [] {
        std::vector<port::ActionInfo> modelled;
        std::ranges::copy_if(port::known_actions(), std::back_inserter(modelled), &port::ActionInfo::modelled);
        std::ranges::stable_sort(modelled, {}, &port::ActionInfo::family);
        return modelled;
    }();
    return actions;
}

FeatureSet feature(port::Action action) {
    static const std::map<port::Action, std::size_t> places = [] {
        std::map<port::Action, std::size_t> found;
        for (const port::ActionInfo& known : feature_actions()) {
            found.emplace(known.action, found.size());
        }
        return found;
    }();
    const auto place = places.find(action);
    return FeatureSet().set(first_action_feature + (place == places.end() ? places.size() : place->second));
}

bool rounds_otherwise(const port::WorldView& world) {
    return world.variant().rounding != port::Rounding::nearest;
}

class FeatureWatch final : public port::Observer {
public:
    explicit FeatureWatch(port::Release release) : release_(release) {}

    void action_entered(port::Action /*from*/, port::Action /*to*/, u32 /*argument*/,
                        std::string_view /*cause*/) override {}
    void stepped(const port::StepReport& /*step*/) override {}
    void noted(std::string_view /*event*/, port::SurfaceId /*surface*/) override {}

    void running(port::Action action) override { seen |= feature(action); }
    void touched(const port::Actor& actor) override { seen |= feature(actor.interaction); }
    void influenced(port::Influence influence, const port::State& /*mario*/) override { seen |= feature_of(influence); }

    FeatureSet seen;

private:
    FeatureSet feature_of(port::Influence influence) const {
        switch (influence) {
            case port::Influence::platform: return feature(Thing::platform);
            case port::Influence::push: return feature(Thing::push);
            case port::Influence::instant_warp: return feature(Thing::instant_warp);
            case port::Influence::painting: return feature(Thing::painting);
            case port::Influence::current: return feature(Thing::current);
            case port::Influence::signal: return feature(Thing::signal);
            case port::Influence::first_person: return feature(Thing::look);
            case port::Influence::healing: return feature(Thing::healing);
            case port::Influence::special_triple_jump: return feature(Thing::progress);
            case port::Influence::variant: break;
        }
        return feature(Thing::jp, release_ == port::Release::jp);
    }

    port::Release release_;
};

/// Its hidden fields may carry on what an earlier frame began.
FeatureSet features_of_state(const port::State& mario) {
    FeatureSet needed = feature(mario.action) | feature(Thing::push, mario.shoved) |
                        feature(port::Interaction::grabbable, mario.held_object != port::no_object) |
                        feature(port::Interaction::koopa_shell, mario.ridden_object != port::no_object);
    return mario.drawn ? needed : needed | feature(port::Action::in_cannon);
}

class MarioFeatures final : public Features {
public:
    explicit MarioFeatures(const Game& game) : frame_(core_frame(game)), slots_(game.fields.slots()) {
        for (const auto& [name, about] : things) {
            all.push_back({Feature::Sort::kind, name, "", about, all.empty()});
        }
        for (std::size_t bit = 0; bit < interaction_bits; ++bit) {
            const std::string name(vocabulary(port::Interaction()).name_of(1U << bit));
            all.push_back({Feature::Sort::kind, name, "", "an actor with that interaction"});
        }
        for (const port::ActionInfo& known : feature_actions()) {
            all.push_back({Feature::Sort::action, std::string(known.name), std::string(port::name_of(known.family)), "",
                           known.family <= port::Family::ceilings});
        }
        all.push_back({Feature::Sort::action, "cutscene", std::string(port::name_of(port::Family::cutscenes))});
    }

    FeatureSet of_frame(const World& world, const Scene& given, std::span<const Value> before,
                        const std::optional<Input>& input, const FeatureSet& asked) const override {
        const auto& level = world.as<port::World>();
        port::State mario;
        set_all(frame_->members, reinterpret_cast<std::byte*>(&mario), world, before);
        FeatureSet needed = features_of_state(mario) | feature(Thing::wii_vc, rounds_otherwise(level));
        if (!input) {
            return needed & asked;
        }
        port::Scene scene = scene_or_own(given, level);
        try {
            scene = given.data || !level.moves() ? scene : level.scene_after(mario.global_timer + 1);
        } catch (const port::Halt&) {
            return needed & asked;
        }
        FeatureWatch watch(level.variant().release);
        const Values after = play(mario, world, scene, *input, &watch);

        // No event tells of every query, so these two are found by playing the frame in another scene.
        const auto changes_with = [&](std::vector<port::Object> objects) {
            const port::WorldView view(level, scene);
            const port::Scene other = port::Scene(level, std::move(objects))
                                          .with_water(view.water_boxes())
                                          .with_environment(view.environment());
            return play(mario, world, other, *input, nullptr) != after;
        };
        if ((asked & feature(Thing::object)).any() && !scene.objects().empty()) {
            needed |= feature(Thing::object, changes_with({}));
        }
        if ((asked & feature(Thing::far_object)).any() && may_drop_an_object(scene, mario, watch.seen)) {
            std::vector<port::Object> objects = scene.objects();
            make_always_solid(objects);
            needed |= feature(Thing::far_object, changes_with(std::move(objects)));
        }
        return (needed | watch.seen) & asked;
    }

    /// The first release's routines had the branches for all other actions, even those that it did not play.
    FeatureSet of_call(const Routine& routine, const World& world, std::span<const Value> before) const override {
        constexpr Value on_a_shell = 0x10000;
        const Field* field = routine.fields.find("action");
        const Value action = field != nullptr ? before[field->slot] : 0;
        const bool falls = routine.name == "apply_gravity" || routine.name == "air_step";
        const bool seeks_a_floor = routine.name == "air_quarter_step" || routine.name == "air_step";
        FeatureSet needed;
        if (falls && action == static_cast<Value>(port::Action::getting_blown)) {
            needed |= feature(port::Action::getting_blown);
        }
        if (seeks_a_floor && (action & on_a_shell) != 0) {
            needed |= feature(port::Action::riding_shell_jump);
        }
        return needed | feature(Thing::wii_vc, routine.needs_world && rounds_otherwise(world.as<port::World>()));
    }

    FeatureSet in_scene(const World& world, const Scene& given) const override {
        const auto& level = world.as<port::World>();
        const port::Scene& scene = scene_or_own(given, level);
        const port::WorldView view(level, scene);
        const port::Environment& around = view.environment();
        FeatureSet there =
            feature(Thing::object, !scene.objects().empty()) |
            feature(Thing::far_object, std::ranges::any_of(scene.objects(), has_reach)) |
            feature(Thing::platform, !around.platforms.empty() || (!given.data && level.moves())) |
            feature(Thing::push, !around.pushes.empty()) | feature(Thing::instant_warp, !around.instant_warps.empty()) |
            feature(Thing::painting, !around.paintings.empty()) | feature(Thing::current, !around.whirlpools.empty()) |
            feature(Thing::signal, around.signals.word != 0) | feature(Thing::look, around.look.first_person) |
            feature(Thing::progress, around.progress.special_triple_jump) |
            feature(Thing::jp, level.variant().release == port::Release::jp) |
            feature(Thing::wii_vc, rounds_otherwise(level));
        for (const port::Actor& actor : around.actors) {
            there |= feature(actor.interaction);
        }
        return there;
    }

    /// The release stays, since it is the original's.
    World confine(const World& world, const FeatureSet& kept) const override {
        port::Mesh mesh = world.as<port::World>().mesh();
        port::Environment& around = mesh.environment;
        const auto clear_unless = [&](Thing thing, auto&... parts) {
            if ((kept & feature(thing)).none()) {
                ((parts = std::remove_reference_t<decltype(parts)>()), ...);
            }
        };
        clear_unless(Thing::object, mesh.objects);
        clear_unless(Thing::platform, around.platforms);
        clear_unless(Thing::push, around.pushes);
        clear_unless(Thing::instant_warp, around.instant_warps);
        clear_unless(Thing::painting, around.paintings);
        clear_unless(Thing::current, around.whirlpools, around.wide_whirlpools);
        clear_unless(Thing::signal, around.signals);
        clear_unless(Thing::look, around.look);
        clear_unless(Thing::progress, around.progress);
        clear_unless(Thing::wii_vc, mesh.variant.rounding);
        for (port::Object& object : mesh.objects) {
            clear_unless(Thing::platform, object.path);
        }
        if ((kept & feature(Thing::far_object)).none()) {
            make_always_solid(mesh.objects);
        }
        std::erase_if(around.actors, [&](const port::Actor& one) { return (feature(one.interaction) & ~kept).any(); });
        return World::of(port::World(std::move(mesh)));
    }

    void confine(StateView start, const FeatureSet& kept, Random& random) const override {
        const auto lacks = [&](auto part) { return (kept & feature(part)).none(); };
        if (lacks(port::Action{wrap<u32>(start["action"])})) {
            std::vector<port::Action> actions;
            for (std::size_t i = 0; i < feature_actions().size(); ++i) {
                if (kept[first_action_feature + i]) {
                    actions.push_back(feature_actions()[i].action);
                }
            }
            start["action"] = actions.empty() ? start["action"] : static_cast<Value>(random.pick(actions));
        }
        const auto set_if = [&](bool lacking, std::string_view field, Value value) {
            start[field] = lacking ? value : start[field];
        };
        set_if(lacks(Thing::push), "shoved", 0);
        set_if(lacks(Thing::healing), "heal_counter", 0);
        set_if(lacks(port::Interaction::grabbable), "held_object", port::no_object);
        set_if(lacks(port::Interaction::koopa_shell), "ridden_object", port::no_object);
        set_if(lacks(port::Action::in_cannon), "drawn", 1);
    }

private:
    static bool has_reach(const port::Object& object) { return object.collision_distance != port::any_distance; }

    static void make_always_solid(std::vector<port::Object>& objects) {
        for (port::Object& object : objects) {
            object.collision_distance = port::any_distance;
        }
    }

    static bool may_drop_an_object(const port::Scene& scene, const port::State& mario, const FeatureSet& seen) try {
        const bool warped = (seen & feature(Thing::instant_warp)).any();
        return std::ranges::any_of(scene.objects(), [&](const port::Object& object) {
            return has_reach(object) && (warped || !object.is_solid_for(port::body_of(mario)));
        });
    } catch (const port::Halt&) {
        return false;
    }

    /// The fields after the frame, or none if it does not finish.
    Values play(port::State mario, const World& world, const port::Scene& scene, const Input& input,
                port::Observer* observer) const {
        Values after;
        if (port::step(mario, world.as<port::World>(), scene, pad_of(input), observer).exit == port::Exit::returned) {
            after.resize(slots_);
            get_all(frame_->members, reinterpret_cast<const std::byte*>(&mario), world, after);
        }
        return after;
    }

    std::shared_ptr<const CoreFrame> frame_;
    std::size_t slots_;
};

}  // namespace

Scene moving_scene(const World& world, StateView start, std::size_t frames) try {
    const auto& level = world.as<port::World>();
    return level.moves() ? Scene::of(level.scene_after(wrap<u32>(as_unsigned(start["global_timer"]) + frames + 1)))
                         : Scene();
} catch (const port::Halt& halt) {
    throw Skipped(halt.what());
}

std::shared_ptr<const Features> features(const Game& game) {
    return std::make_shared<const MarioFeatures>(game);
}

}  // namespace lockstep::games::sm64
