#pragma once

#include <string>

#include "formats/json.hpp"
#include "model/world.hpp"

namespace lockstep::games::sm64 {

World read_mesh(const JsonNode& root);
std::string write_mesh(const World& world);

}  // namespace lockstep::games::sm64
