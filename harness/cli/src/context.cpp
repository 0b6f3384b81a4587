#include "commands.hpp"
#include "report/text.hpp"

namespace lockstep::cli {

void Context::say(std::string_view message) const {
    err << "lockstep: " << report::printable(message) << std::endl;
}

void Context::warn(std::span<const std::string> warnings) const {
    for (const std::string& warning : warnings) {
        say("warning: " + warning);
    }
}

}  // namespace lockstep::cli
