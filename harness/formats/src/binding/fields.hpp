// The [fields] table of a binding file.
#pragma once

#include <optional>

#include "binding/program.hpp"

namespace lockstep::binding_file {

/// Of one routine: each is drawn, sent and compared in every case.
inline constexpr std::int64_t most_values = 4096;

struct RealRange {
    float low;
    float high;

    /// Leaves a value that is inside alone, and spreads the others over the range.
    float fold(float value) const;
};

struct DeclaredField {
    const TomlNode* node;
    Field field;
    Location location;
    cpu::RegisterPart part{};  ///< The bits that it takes, if it is in a register or flag.
    std::optional<RealRange> real_range;

    bool in_register() const { return part.bits != 0; }
    std::uint32_t size() const { return size_of(field.type) * static_cast<std::uint32_t>(field.count); }
};

DeclaredField read_field(const TomlNode& node, const Program& program);

Type read_type(const TomlNode& node);

/// Names go into reports, requests and the names of saved files.
const std::string& checked_name(const TomlNode& blamed, const std::string& name);

}  // namespace lockstep::binding_file
