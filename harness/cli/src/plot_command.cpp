#include <fmt/format.h>

#include "commands.hpp"
#include "formats/file.hpp"
#include "formats/scenario_file.hpp"
#include "frame_range.hpp"
#include "games/games.hpp"
#include "report/plot.hpp"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_curves = 64;
constexpr std::size_t most_fields = 16;

report::ViewChoice parse_view(const PlotCommand& command) {
    if (command.view.empty()) {
        return report::ViewChoice::best;
    }
    if (command.view != "side" && command.view != "top") {
        throw Error("--view: " + unknown_name("view", command.view, {"side", "top"}));
    }
    if (!command.fields.empty()) {
        throw Error("--view: it is for paths, and --fields draws none");
    }
    return command.view == "side" ? report::ViewChoice::side : report::ViewChoice::top;
}

/// The file's bare name, if that tells it from the others.
std::string label_of(const std::string& scenario, const std::vector<std::string>& all) {
    const fs::path stem = fs::path(scenario).stem();
    const auto is_namesake = [&](const std::string& other) { return fs::path(other).stem() == stem; };
    return std::ranges::count_if(all, is_namesake) == 1 ? stem.string() : scenario;
}

}  // namespace

Status execute(const PlotCommand& command, const Context& context) {
    const Range frames = parse_frame_range("--frames", command.frames);
    const report::ViewChoice view = parse_view(command);
    const std::vector<std::string> names =
        command.sides.empty() ? std::vector<std::string>{"reference"} : command.sides;
    if (command.scenarios.size() * names.size() > most_curves || command.fields.size() > most_fields) {
        throw Error(
            fmt::format("past the limit of a plot: {} curves, one for each scenario on each side, and {} fields",
                        most_curves, most_fields));
    }

    std::vector<std::unique_ptr<SideChoice>> sides;
    std::ranges::transform(names, std::back_inserter(sides),
                           [&](const std::string& name) { return context.side(name); });
    std::ranges::for_each(command.scenarios, note_input);
    context.outputs.reserve(command.output, FileKind::plot);
    CaseReader reader(all_games());
    std::vector<report::Curve> curves;
    for (const std::string& path : command.scenarios) {
        const Scenario scenario = reader.scenario(path);
        const Game& game = *scenario.game;
        if (view == report::ViewChoice::top && !game.artist->traits().has_depth) {
            throw Error(fmt::format("--view: {} is of {}, which can be seen only from the side", path, game.name));
        }
        for (const auto& side : sides) {
            const std::string name =
                label_of(path, command.scenarios) + (command.sides.empty() ? "" : " on " + side->name());
            try {
                curves.push_back(
                    report::trace_curve(name, scenario, side->require(game, game.frame()), command.fields, frames));
            } catch (const Skipped& skipped) {
                throw Error(fmt::format("{}: {} skipped it: {}", path, side->name(), skipped.what()));
            }
        }
    }
    context.outputs.write({{.path = command.output,
                            .kind = FileKind::plot,
                            .contents = command.fields.empty() ? report::paths_svg(curves, view)
                                                               : report::fields_svg(curves, command.fields)}});
    return Status::done;
}

}  // namespace lockstep::cli
