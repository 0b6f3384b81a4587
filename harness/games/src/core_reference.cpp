#include "core_reference.hpp"

#include <algorithm>
#include <cstring>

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

std::unique_ptr<Player> core_player(std::shared_ptr<const CoreFrame> frame) {
    return std::make_unique<CorePlayer>(std::move(frame));
}

std::unique_ptr<Caller> core_caller(const Game& game, const Routine& routine, std::shared_ptr<const CoreRoutine> core) {
    return std::make_unique<CoreCaller>(game, routine, std::move(core));
}

std::shared_ptr<const CoreFrame> core_frame(const Game& game) {
    return dynamic_cast<const CorePlayer&>(*game.reference_player()).frame;
}

}  // namespace lockstep::games
