#pragma once

#include "model/binding.hpp"
#include "stubs/image.hpp"

namespace lockstep::games {

/// Adds a stub ROM's bytes and labels to a binding.
inline void add_stub(Binding& binding, const stubs::Image& image) {
    binding.contents.push_back({image.origin, {image.bytes.begin(), image.bytes.end()}});
    for (const stubs::Symbol& label : image.labels) {
        binding.labels.emplace(label.address, label.name);
    }
}

}  // namespace lockstep::games
