#include "commands.hpp"
#include "games/games.hpp"
#include "report/text.hpp"

namespace lockstep::cli {

void Context::say(std::string_view message) const {
    err << "lockstep: " << report::printable(message) << std::endl;
}

void Context::complain(std::span<const std::string> messages) const {
    constexpr std::size_t most_said = 5;
    out.flush();
    for (const std::string& message : messages.first(std::min(messages.size(), most_said))) {
        say(message);
    }
    if (messages.size() > most_said) {
        say("and " + counted(messages.size() - most_said, "more error"));
    }
}

void Context::warn(std::span<const std::string> warnings) const {
    for (const std::string& warning : warnings) {
        say("warning: " + warning);
    }
}

std::unique_ptr<SideChoice> Context::side(const std::string& name) const {
    auto choice = std::make_unique<SideChoice>(name, all_games(), budget, deadline);
    warn(choice->warnings());
    return choice;
}

void Context::reserve_report() const {
    if (!report.empty()) {
        outputs.reserve(report, FileKind::page);
    }
}

void Context::write_report(const std::function<std::string()>& make_page) const {
    if (report.empty()) {
        return;
    }
    out.flush();
    try {
        outputs.write({{.path = report, .kind = FileKind::page, .contents = make_page()}});
    } catch (const std::exception& error) {
        say(std::string("warning: no report was written: ") + error.what());
    }
}

}  // namespace lockstep::cli
