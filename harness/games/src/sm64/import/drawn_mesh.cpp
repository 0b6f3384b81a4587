#include "drawn_mesh.hpp"

#include <cmath>

#include <fmt/format.h>

#include "model/error.hpp"

namespace lockstep::games::sm64 {

void Losses::add(std::string_view cause, std::string_view noun, std::size_t count) {
    if (count > 0) {
        counts_[{std::string(cause), std::string(noun)}] += count;
    }
}

std::vector<std::string> Losses::lines() const {
    constexpr std::size_t most_shown = 20;
    std::vector<std::string> lines;
    for (const auto& [loss, count] : counts_) {
        if (lines.size() == most_shown) {
            lines.push_back(fmt::format("and {} more such warnings", counts_.size() - most_shown));
            break;
        }
        lines.push_back(fmt::format("{} ({} {}{})", loss.first, count, loss.second, count == 1 ? "" : "s"));
    }
    return lines;
}

double scaled(double coordinate, const MeshOptions& options) {
    const double product = coordinate * options.scale.value_or(1);
    if (product > -32768.5 && product < 32767.5) {
        return product;
    }
    throw Error(fmt::format("expected a coordinate from -32768 to 32767, found {:g}{}", product,
                            options.scale ? fmt::format(", which is {:g} times the --scale", coordinate)
                                          : "; --scale can shrink the mesh"));
}

}  // namespace lockstep::games::sm64
