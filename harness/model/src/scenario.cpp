#include "model/scenario.hpp"

namespace lockstep {

std::size_t Scenario::frames() const {
    std::size_t total = 0;
    for (const InputRun& run : inputs) {
        total += run.frames;
    }
    return total;
}

void Scenario::append(const Input& input) {
    if (inputs.empty() || inputs.back().input != input) {
        inputs.push_back({0, input});
    }
    ++inputs.back().frames;
}

}  // namespace lockstep
