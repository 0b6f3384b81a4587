// Fields and inputs as Python objects, by the rules that they have in JSON. Readers throw Error.
#pragma once

#include <filesystem>

#include <pybind11/pybind11.h>

#include "formats/state_json.hpp"
#include "state.hpp"

namespace lockstep::python {

namespace py = pybind11;

/// A number, or a list of them. A float keeps all its bits, also those of a signalling NaN.
py::object field_object(const Field& field, std::span<const Value> state);
/// With the keys of a scenario's inputs, but for `frames`.
py::dict input_object(const Game& game, const Input& input);

std::string path_of(py::handle path);
/// None for an empty path.
py::object path_object(const std::filesystem::path& path);

/// The start of its repr, for messages.
std::string shown(py::handle object);
std::string_view text_of(py::handle object, std::string_view what);

/// Reading may run any Python code, so it changes nothing: the caller assigns the values afterwards.
Assignments read_assignments(py::handle mapping, const Fields& fields, Bounds bounds);
/// `other_keys` are those that a key of `axes` may be a misspelling of.
Input input_of(const Game& game, py::handle buttons, const py::dict& axes,
               std::initializer_list<std::string_view> other_keys);
std::vector<InputRun> input_runs_of(const Game& game, const py::iterable& runs);

}  // namespace lockstep::python
