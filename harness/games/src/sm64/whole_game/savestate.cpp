#include "savestate.hpp"

namespace lockstep::games::sm64 {

std::string resume(GameConsole& /*console*/, const MovieSource& source, std::vector<std::string>* /*warnings*/) {
    throw Error(source.path + ": the movie starts from a savestate, which cannot be resumed");
}

}  // namespace lockstep::games::sm64
