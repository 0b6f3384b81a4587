// A state of the reference that can be stepped, set and played to columns.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/scenario.hpp"

namespace lockstep::python {

/// Long work calls this often. It throws to interrupt the work.
using Poll = std::function<void()>;

/// A trap, or something outside the model.
class Stopped : public Error {
public:
    Stopped(const std::string& place, std::string_view how, std::string_view cause);

    std::string exit;
};

class UnknownField : public Error {
public:
    using Error::Error;
};

/// Throws UnknownField, with the nearest name.
const Field& field_named(const Fields& fields, std::string_view name);

/// A World alone does not know its type.
struct GameWorld {
    const Game* game;
    World world;

    /// Throws Error if it is another game's.
    const World& of(const Game& wanted) const;
};

struct GameScene {
    GameWorld place;
    Scene scene;  ///< Empty for the world's own.
};

struct Assignment {
    const Field* field;
    Values values;
};

using Assignments = std::vector<Assignment>;

void assign(const Assignments& assignments, std::span<Value> state);

class State {
public:
    /// The values are whole, and known to fit the world.
    State(GameWorld place, Values values);

    /// As a scenario's `start`. Throws Error, naming the field.
    static State start(const GameWorld& place, const Assignments& given);

    const GameWorld& place() const { return place_; }
    const Game& game() const { return *place_.game; }
    const Values& values() const { return values_; }

    /// Of the next frame, unless `step` is given another.
    GameScene scene() const;
    State copy() const;

    // If one of these throws, the state is as it was.
    void update(const Assignments& changes);
    std::string_view step(const Input& input, const GameScene* scene);

private:
    GameWorld place_;
    Values values_;
    Scene last_scene_;  ///< Whose surfaces the fields may name.
    std::unique_ptr<Player> player_;
};

struct Column {
    std::string name;
    Type type;
    std::string bytes;  ///< An array of the type, in the host's byte order.
};

struct Trace {
    std::vector<Column> columns;  ///< `frame` is the first.
    std::size_t last_frame;       ///< It has no row unless it completed.
    Outcome outcome;
    State end;
};

Trace record(const Scenario& scenario, const Poll& poll);

}  // namespace lockstep::python
