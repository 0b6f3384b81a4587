// The reference side: core's functions, behind the interfaces that every side has. It knows core's structs as bytes.
#include "core_game.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include <fmt/format.h>

namespace lockstep::games {
namespace {

template <class T>
void store_bits(std::byte* to, Value value) {
    const auto number = static_cast<T>(value);
    std::memcpy(to, &number, sizeof number);
}

template <class T>
Value load_bits(const std::byte* from) {
    T number;
    std::memcpy(&number, from, sizeof number);
    return number;
}

struct CorePlayer final : Player {
    explicit CorePlayer(std::shared_ptr<const CoreFrame> core) : frame(std::move(core)), state(frame->blank) {}

    void enter(const World& entered) override { world = entered; }

    void start(std::span<const Value> values) override {
        state = frame->blank;
        scene = {};
        set_all(frame->members, state.data(), world, values);
    }

    void set_scene(const Scene& next) override { scene = next; }
    Outcome step(const Input& input, Why* why) override { return frame->step(state.data(), world, scene, input, why); }
    void read(std::span<Value> values) override { get_all(frame->members, state.data(), world, values); }

    std::shared_ptr<const CoreFrame> frame;
    std::vector<std::byte> state;
    World world;
    Scene scene;  ///< Empty for the world's own.
};

/// A state of random values that the game accepts.
Values noisy_state(const Game& game, const World& world, std::uint64_t seed) {
    Random random(seed);
    Values state(game.fields.slots());
    for (const Field& field : game.fields) {
        for (Value& value : field.in(std::span(state))) {
            value = field.type == Type::f32 ? from_float(random.real(-1000, 1000))
                                            : random.between<Value>(field.limits().low, field.limits().high);
        }
    }
    if (game.constrain) {
        game.constrain(world, StateView(game.fields, state));
    }
    return state;
}

/// Adds a stray for each field that changed though it is not listed as written.
void note_unlisted_writes(const Fields& fields, bool listed, std::span<const Value> before,
                          std::span<const Value> after, Outcome& outcome) {
    if (std::ranges::equal(before, after)) {
        return;
    }
    for (const Field& field : fields) {
        if (!(listed && field.written) && !std::ranges::equal(field.in(before), field.in(after))) {
            outcome.strays.push_back(fmt::format("changed {}, which it does not list as written", field.name));
        }
    }
}

/// Holds core to the routine's description, as a machine is held to its binding: fields that are not listed are noise,
/// and must stay as they are.
class CoreCaller final : public Caller {
public:
    CoreCaller(const Game& game, const Routine& routine, std::shared_ptr<const CoreRoutine> core)
        : game_(game), routine_(routine), frame_(core_frame(game)), core_(std::move(core)) {
        for (std::size_t i = 0; i < game.fields.size(); ++i) {
            const Field& field = game.fields[i];
            const Field* listed = routine.fields.find(field.name);
            if ((listed == nullptr || listed->role == Role::argument) && field.role != Role::derived &&
                std::ranges::count(core_->ignored, field.name) == 0) {
                unlisted_.push_back(frame_->members[i]);
            }
        }
    }

    void prepare(const World& world, std::uint64_t noise_seed) override {
        world_ = world;
        if (game_.has_world() && !world.data) {
            if (!any_world_.data) {
                Random random(0);
                any_world_ = game_.generate_world(random);
            }
            world_ = any_world_;
        }
        noise_ = noisy_state(game_, world_, noise_seed);
        background_ = frame_->blank;
        set_all(frame_->members, background_.data(), world_, noise_);
        get_all(unlisted_, background_.data(), world_, noise_);
        noise_after_ = noise_;
    }

    Outcome call(std::span<Value> values) override {
        before_.assign(values.begin(), values.end());
        state_ = background_;
        arguments_.assign(core_->arguments_size, {});
        set_all(core_->listed, state_.data(), world_, values);
        set_all(core_->own, arguments_.data(), world_, values);
        Outcome outcome = core_->run(state_.data(), world_, arguments_.data());
        if (outcome.completed()) {
            get_all(core_->listed, state_.data(), world_, values);
            get_all(core_->own, arguments_.data(), world_, values);
            note_unlisted_writes(routine_.fields, true, before_, values, outcome);
            if (2 * values.size() > noise_.size() || !is_background_but_for(values)) {
                get_all(unlisted_, state_.data(), world_, noise_after_);
                note_unlisted_writes(game_.fields, false, noise_, noise_after_, outcome);
            }
        }
        return outcome;
    }

private:
    /// For a routine with few fields, this is quicker than reading all the others. Padding may make it say no.
    bool is_background_but_for(std::span<const Value> values) {
        expected_ = background_;
        set_all(core_->listed, expected_.data(), world_, values);
        return std::memcmp(expected_.data(), state_.data(), state_.size()) == 0;
    }

    const Game& game_;
    const Routine& routine_;
    std::shared_ptr<const CoreFrame> frame_;
    std::shared_ptr<const CoreRoutine> core_;
    std::vector<Member> unlisted_;
    World world_;
    World any_world_;  ///< Some fields are noise only with respect to a world, even if the routine needs none.
    std::vector<std::byte> background_;
    std::vector<std::byte> state_;
    std::vector<std::byte> expected_;
    std::vector<std::byte> arguments_;
    Values noise_;
    Values noise_after_;
    Values before_;
};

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

Outcome outcome_of(const guest::Outcome& ended, std::string_view finished) {
    switch (ended.exit) {
        case guest::Exit::trap: return {exits::trap, std::string(ended.cause)};
        case guest::Exit::endless_loop: return {exits::budget, std::string(ended.cause)};
        case guest::Exit::out_of_scope: return {exits::out_of_scope, std::string(ended.cause)};
        case guest::Exit::returned: break;
    }
    return {finished};
}

void set_all(std::span<const Member> members, std::byte* to, const World& world, std::span<const Value> from) {
    for (const Member& member : members) {
        if (member.bits == Type::f32) {
            store_bits<u32>(to + member.offset, from[member.slot]);
        } else if (member.bits == Type::i16) {
            store_bits<i16>(to + member.offset, from[member.slot]);
        } else if (member.set != nullptr) {
            member.set(to + member.offset, world, &from[member.slot]);
        }
    }
}

void get_all(std::span<const Member> members, const std::byte* from, const World& world, std::span<Value> to) {
    for (const Member& member : members) {
        if (member.bits == Type::f32) {
            to[member.slot] = load_bits<u32>(from + member.offset);
        } else if (member.bits == Type::i16) {
            to[member.slot] = load_bits<i16>(from + member.offset);
        } else {
            member.get(from + member.offset, world, &to[member.slot]);
        }
    }
}

std::shared_ptr<const CoreFrame> core_frame(const Game& game) {
    return dynamic_cast<const CorePlayer&>(*game.reference_player()).frame;
}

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
    routine.reference = [shared](const Game& game, const Routine& called) {
        return std::make_unique<CoreCaller>(game, called, shared);
    };
    game_.routines.push_back(std::move(routine));
    return {game_, *frame_, *shared};
}

Game GameBuilder::add_frame(Routine frame, decltype(CoreFrame::step) step) {
    frame.name = frame_routine;
    frame.fields = game_.fields;
    frame.needs_world = game_.has_world();
    game_.routines.push_back(std::move(frame));
    frame_->step = std::move(step);
    game_.reference_player = [core = frame_] { return std::make_unique<CorePlayer>(core); };
    game_.complete_start = starting_where_levels_do(std::move(game_.complete_start));
    return std::move(game_);
}

}  // namespace lockstep::games
