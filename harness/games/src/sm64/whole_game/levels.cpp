#include "levels.hpp"

namespace lockstep::games::sm64 {

void add_levels(Rom& /*rom*/, std::shared_ptr<const Build> /*build*/) {}

}  // namespace lockstep::games::sm64
