// States and inputs as JSON objects.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/json.hpp"
#include "model/game.hpp"

namespace lockstep {

inline constexpr int protocol_version = 1;

enum class Bounds {
    checked,   ///< A start. It must be in its field's range, but may be in hex, and an angle may have either sign.
    recorded,  ///< An expected result. It may be written in those ways too, and may be out of range.
    open,      ///< A port's reply, which is taken as it is, so that a missed wrap shows.
};

void read_field(const JsonNode& node, const Field& field, std::span<Value> state, Bounds bounds);

/// Sets the fields that the object names, and returns them.
std::vector<const Field*> read_state(const JsonNode& object, const Fields& fields, std::span<Value> state,
                                     Bounds bounds);

/// The object's other keys are the caller's business.
Input read_input(const JsonNode& object, const Game& game);

/// Reads `parent[key]`, which may be absent, and fills in the defaults and the derived fields.
Values read_start(const Game& game, const World& world, const JsonNode& parent, std::string_view key);

/// Refuses a state that the routine cannot be called with.
Values read_call_state(const Routine& routine, const World& world, const JsonNode& object);

/// NaN and infinity are written as bits either way.
enum class Floats { as_numbers, as_bits };

/// Writes many states of the same fields, as a port gets them. It makes no tree, since it runs for every case.
class StateWriter {
public:
    explicit StateWriter(std::span<const Field* const> fields, Floats floats = Floats::as_numbers);
    explicit StateWriter(const Fields& fields, Floats floats = Floats::as_numbers);

    std::string operator()(std::span<const Value> state) const;

private:
    std::vector<std::pair<const Field*, std::string>> keys_;
    Floats floats_;
};

}  // namespace lockstep
