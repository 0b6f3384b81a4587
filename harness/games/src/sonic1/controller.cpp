#include "sonic1/controller.hpp"

#include "formats/movies/controller.hpp"

namespace lockstep::games::sonic1 {

std::shared_ptr<const Controller> controller() {
    return std::make_shared<const Controller>(Controller{.console = movies::Console::mega_drive});
}

}  // namespace lockstep::games::sonic1
