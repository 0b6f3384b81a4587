// States and inputs as JSON objects.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/json.hpp"
#include "model/game.hpp"

namespace lockstep {

/// A starting value must be in its field's range. A result is taken as it is, so that a missed wrap shows.
enum class Bounds { checked, open };

void read_field(const JsonNode& node, const Field& field, std::span<Value> state, Bounds bounds);

/// Sets the fields that the object names, and returns them.
std::vector<const Field*> read_state(const JsonNode& object, const Fields& fields, std::span<Value> state,
                                     Bounds bounds);

/// The object's other keys are the caller's business.
Input read_input(const JsonNode& object, const Game& game);

std::string value_json(Type type, Value value);
std::string state_json(std::span<const Field* const> fields, std::span<const Value> state);
std::string state_json(const Fields& fields, std::span<const Value> state);

/// The members that are not at their defaults, each as `"key": value`.
std::vector<std::string> input_members(const Game& game, const Input& input);

}  // namespace lockstep
