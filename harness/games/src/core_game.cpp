#include "core_game.hpp"

#include <algorithm>
#include <stdexcept>

namespace lockstep::games {
namespace {

/// What a start leaves out comes first from its world, and only then from the game's own rules.
auto starting_where_levels_do(decltype(Game::complete_start) rules) {
    return [complete = std::move(rules)](const World& world, const Start& start) {
        for (const auto& [field, value] : world.start) {
            if (!start.gives(field)) {
                start.state[field] = value;
            }
        }
        const auto gives = [&](std::string_view field) {
            return start.gives(field) || std::ranges::count(world.start, field, &NamedValue::name) != 0;
        };
        if (complete) {
            complete(world, {start.state, gives, start.refuse});
        }
    };
}

}  // namespace

std::size_t offset_in(std::span<const std::byte> whole, const void* member) {
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(member) - reinterpret_cast<std::uintptr_t>(whole.data());
    if (offset >= whole.size()) {
        throw std::logic_error("a field's member is not in CoreGame::state");
    }
    return offset;
}

RoutineBuilder& RoutineBuilder::ignores(Names names) {
    core_.ignored.insert(core_.ignored.end(), names);
    return *this;
}

RoutineBuilder& RoutineBuilder::list(Names names, bool read, bool written) {
    for (const std::string_view name : names) {
        const Field& field = game_.fields.at(name);
        core_.listed.push_back(*std::ranges::find(frame_.members, field.slot, &Member::slot));
        add(field, core_.listed.back(), read, written);
    }
    return *this;
}

void RoutineBuilder::add(Field field, Member& member, bool read, bool written) {
    Fields& fields = game_.routines.back().fields;
    member.slot = fields.slots();
    field.read = read;
    field.written = written;
    fields.add(std::move(field));
}

GameBuilder::GameBuilder(Game game, std::span<const std::byte> blank)
    : game_(std::move(game)), frame_(std::make_shared<CoreFrame>()) {
    frame_->blank.assign(blank.begin(), blank.end());
}

void GameBuilder::add_field(Field& field, Member member) {
    member.slot = game_.fields.slots();
    frame_->members.push_back(member);
    game_.fields.add(std::move(field));
}

RoutineBuilder GameBuilder::add_routine(Routine routine, CoreRoutine core) {
    const auto shared = std::make_shared<CoreRoutine>(std::move(core));
    routine.reference = [shared](const Game& game, const Routine& called) { return core_caller(game, called, shared); };
    game_.routines.push_back(std::move(routine));
    return {game_, *frame_, *shared};
}

Game GameBuilder::add_frame(Routine frame, decltype(CoreFrame::step) step) {
    frame.name = frame_routine;
    frame.fields = game_.fields;
    frame.needs_world = game_.has_world();
    game_.routines.push_back(std::move(frame));
    frame_->step = std::move(step);
    game_.reference_player = [core = frame_] { return core_player(core); };
    game_.complete_start = starting_where_levels_do(std::move(game_.complete_start));
    return std::move(game_);
}

}  // namespace lockstep::games
