#include "state.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/playback.hpp"
#include "sides/scene_cue.hpp"
#include "sides/sides.hpp"

namespace lockstep::python {
namespace {

Values completed(const GameWorld& place, Values values, const std::function<bool(std::string_view)>& gives) {
    const auto refuse = [](std::string_view field, const std::string& cause) {
        throw Error(fmt::format("{}: {}", field, cause));
    };
    if (place.game->complete_start) {
        place.game->complete_start(place.world, {StateView(place.game->fields, values), gives, refuse});
    }
    return values;
}

/// Why the state does not have all those values; empty if it does.
std::string overruled(const Assignments& assignments, const State& state) {
    for (const auto& [field, values] : assignments) {
        const auto kept = field->in(std::span(state.values()));
        if (const auto at = std::ranges::mismatch(kept, values).in1; at != kept.end()) {
            const std::size_t slot = field->slot + static_cast<std::size_t>(at - kept.begin());
            return fmt::format("{}: it follows from other fields, which make it {}",
                               state.game().fields.slot_name(slot), to_text(field->type, *at));
        }
    }
    return {};
}

template <class Bits>
void append_as(std::string& bytes, Value value) {
    const auto bits = static_cast<Bits>(value);
    bytes.append(reinterpret_cast<const char*>(&bits), sizeof bits);
}

void append(Column& column, Value value) {
    switch (size_of(column.type)) {
        case 1: return append_as<std::uint8_t>(column.bytes, value);
        case 2: return append_as<std::uint16_t>(column.bytes, value);
        default: return append_as<std::uint32_t>(column.bytes, value);
    }
}

}  // namespace

Stopped::Stopped(const std::string& place, std::string_view how, std::string_view cause)
    : Error(fmt::format("stopped at {}: {}: {}", place, how, cause)), exit(how) {}

const Field& field_named(const Fields& fields, std::string_view name) {
    if (const Field* field = fields.find(name)) {
        return *field;
    }
    throw UnknownField(unknown_name("field", name, names_of(fields)));
}

const World& GameWorld::of(const Game& wanted) const {
    if (game != &wanted) {
        throw Error(fmt::format("expected a world of {}, found one of {}", wanted.name, game->name));
    }
    return world;
}

void assign(const Assignments& assignments, std::span<Value> state) {
    for (const auto& [field, values] : assignments) {
        std::ranges::copy(values, field->in(state).begin());
    }
}

State::State(GameWorld place, Values values)
    : place_(std::move(place)), values_(std::move(values)), player_(game().reference_player()) {
    player_->enter(place_.world);
    player_->start(values_);
    player_->read(values_);
}

State State::start(const GameWorld& place, const Assignments& given) {
    Values values = place.game->fields.initial_values();
    assign(given, values);
    const auto gives = [&](std::string_view name) {
        return std::ranges::any_of(given, [&](const Assignment& one) { return one.field->name == name; });
    };
    State state(place, completed(place, std::move(values), gives));
    if (const std::string cause = overruled(given, state); !cause.empty()) {
        throw Error(cause);
    }
    return state;
}

void State::update(const Assignments& changes) {
    const GameWorld around{&game(), in_scene(game(), place_.world, last_scene_)};
    const auto settled = [&](const Values& values) {
        return State(place_, completed(around, values, [](std::string_view) { return true; }));
    };
    Values wanted = values_;
    assign(changes, wanted);
    State next = settled(wanted);
    if (const std::string cause = overruled(changes, next); !cause.empty()) {
        // A column may show part of a hidden field. In a start the column leads, and in loading the hidden field does.
        next = settled(State(place_, wanted).values());
        if (!overruled(changes, next).empty()) {
            throw Error(cause);
        }
    }
    next.last_scene_ = last_scene_;
    *this = std::move(next);
}

GameScene State::scene() const {
    SceneCue cue(game());
    cue.enter(place_.world);
    cue.start(values_);
    return {place_, cue.scene()};
}

State State::copy() const {
    State other(place_, values_);
    other.last_scene_ = last_scene_;
    return other;
}

std::string_view State::step(const Input& input, const GameScene* scene) {
    if (scene != nullptr && scene->place.world.data != place_.world.data) {
        throw Error("the scene is of another World than the state");
    }
    const Scene around = scene != nullptr ? scene->scene : Scene();
    if (around.data) {
        player_->set_scene(around);
    }
    const Outcome outcome = player_->step(input, nullptr);
    if (!outcome.completed()) {
        player_->start(values_);
        throw Stopped("this frame", outcome.exit, outcome.cause);
    }
    player_->read(values_);
    last_scene_ = around;
    if (around.data) {
        player_->start(values_);  // Which leaves the scene.
    }
    return outcome.exit;
}

Trace record(const Scenario& scenario, const Poll& poll) {
    constexpr std::size_t frames_between_polls = 256;
    const Game& game = *scenario.game;
    const std::vector<std::size_t> slots = game.columns(scenario.world);
    std::vector<Column> columns{{"frame", Type::i32}};
    for (const std::size_t slot : slots) {
        columns.push_back({game.fields.slot_name(slot), game.fields.owner_of(slot).type});
    }
    const auto player = game.reference_player();
    player->enter(scenario.world);
    Playback playback(scenario, *player);
    play_rows(playback, [&] {
        append(columns[0], static_cast<Value>(playback.frame()));
        for (std::size_t i = 0; i < slots.size(); ++i) {
            append(columns[i + 1], playback.now().state[slots[i]]);
        }
        if (playback.frame() % frames_between_polls == 0) {
            poll();
        }
    });
    return {std::move(columns), playback.frame(), playback.now().outcome,
            State({&game, scenario.world}, playback.now().state)};
}

}  // namespace lockstep::python
