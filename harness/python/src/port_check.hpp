// `lockstep verify`, with a Python function as the port.
#pragma once

#include <filesystem>
#include <optional>

#include <pybind11/pybind11.h>

#include "state.hpp"

namespace lockstep::python {

struct PortFunction {
    std::string name;
    pybind11::object function;
    pybind11::object wrap_world;  ///< Turns a GameWorld into what the function gets as `world`.
};

struct PortCheck {
    std::string target;
    std::string original;
    const GameWorld* world;  ///< Null for generated ones.
    std::optional<std::uint64_t> cases;
    std::uint64_t seed;
    std::optional<std::filesystem::path> save;
};

struct PortReport {
    std::string json;
    std::string text;
    std::optional<std::filesystem::path> saved;
};

/// Call it with the lock held. What the function raises passes through.
PortReport check_port(const PortCheck& request, const PortFunction& port);

}  // namespace lockstep::python
