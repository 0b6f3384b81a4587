#include "cpu/architecture.hpp"

#include <algorithm>

namespace lockstep::cpu {
namespace {

std::optional<RegisterPart> find_part(std::span<const RegisterPart> parts, std::string_view wanted) {
    const auto found = std::ranges::find(parts, wanted, &RegisterPart::name);
    return found == parts.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

std::optional<RegisterPart> Architecture::find_register(std::string_view wanted) const {
    return find_part(parts, wanted);
}

std::optional<RegisterPart> Architecture::find_flag(std::string_view wanted) const {
    return find_part(flags, wanted);
}

}  // namespace lockstep::cpu
