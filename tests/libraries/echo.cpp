// A port in C++ of any game, which shows what it is handed by reporting that as its error.
// SHOW names a world array and a flat index into it, or is `level`, `stick`, `part` or `throw`.
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <string>

#include <lockstep/port.h>

namespace {

std::string wanted;

void world(lockstep_request* r) {
    std::string name;
    std::size_t index = 0;
    if (wanted == "level") {
        lockstep_error(r, lockstep_level(r) != nullptr ? lockstep_level(r) : "no level");
    } else if (std::istringstream(wanted) >> name >> index) {
        const lockstep_array& array = *lockstep_world_array(r, name.c_str());
        std::ostringstream text;
        for (const std::size_t length : array.shape) {
            text << '[' << length << ']';
        }
        text << " holds " << (index < array.count ? std::to_string(array.values[index]) : "nothing") << '.';
        lockstep_error(r, text.str().c_str());
    }
}

void start(lockstep_request* /*r*/) {}

void step(lockstep_request* r) {
    if (wanted == "throw") {
        throw std::runtime_error("out of rings");
    }
    if (wanted == "part") {
        lockstep_set_at(r, "attributes", 0, 0);
        return;
    }
    std::ostringstream text;
    text << lockstep_get(r, "a") << ' ' << lockstep_get(r, "z") << ' ' << lockstep_get_at(r, "stick", 0) << ' '
         << lockstep_get_at(r, "stick", 1) << ' ' << lockstep_get(r, "camera_yaw");
    lockstep_error(r, text.str().c_str());
}

}  // namespace

const lockstep_port* lockstep_hello(lockstep_request* /*r*/, const char* /*game*/) {
    static const lockstep_port port{.version = LOCKSTEP_PORT_VERSION, .world = world, .start = start, .step = step};
    wanted = std::getenv("SHOW");
    return &port;
}
