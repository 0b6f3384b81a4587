#include "commands.hpp"

#include <fmt/format.h>

#include "formats/number.hpp"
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

std::uint64_t parse_count(const std::string& name, const std::string& text, std::int64_t low, std::int64_t high) {
    const auto number = parse_integer(text);
    if (!number || *number < low || *number > high) {
        throw Error(
            fmt::format("{}: expected a whole number from {} to {}, found {}", name, low, high, in_quotes(text)));
    }
    return static_cast<std::uint64_t>(*number);
}

Option file_argument(std::string name, std::string& path, std::string about) {
    return {std::move(name), "FILE", std::move(about), &path, {.required = true}};
}

Option output_option(std::string about, std::string& path) {
    return file_argument("-o,--output", path, std::move(about));
}

Option side_option(std::string name, std::string& side) {
    return {std::move(name), "SIDE", any_side + std::string(". Default: reference"), &side};
}

Option seed_option(std::uint64_t& seed) {
    return number_option("--seed", 0, std::numeric_limits<std::int64_t>::max(), "Default: 1", seed);
}

Option shard_option(Part& part) {
    return {"--shard", "I/N", "Do only part I of N independent parts, counted from 1",
            [&part](const std::string& text) { part = parse_part(text); }};
}

}  // namespace lockstep::cli
