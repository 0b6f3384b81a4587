// The commands that describe a file, or make one from another.
#include <cmath>

#include "check/playback.hpp"
#include "commands.hpp"
#include "formats/movies/convert.hpp"
#include "formats/number.hpp"
#include "games/files.hpp"
#include "games/games.hpp"
#include "movie_commands.hpp"
#include "report/plot.hpp"
#include "report/reports.hpp"

namespace lockstep::cli {
namespace {

/// A decimal, or a fraction such as 1/3.
double parse_scale(const std::string& text) {
    const std::size_t slash = std::min(text.find('/'), text.size());
    const double divisor = slash == text.size() ? 1 : parse_all<double>(text.substr(slash + 1)).value_or(0);
    const double scale = parse_all<double>(text.substr(0, slash)).value_or(0) / divisor;
    if (!std::isfinite(scale) || scale <= 0) {
        throw Error("--scale: expected a number above 0, as in 100, 0.5 or 1/3; found " + in_quotes(text));
    }
    return scale;
}

report::ViewChoice parse_view(const std::string& name) {
    if (name != "side" && name != "top") {
        throw Error("--view: " + unknown_name("view", name, {"side", "top"}));
    }
    return name == "side" ? report::ViewChoice::side : report::ViewChoice::top;
}

Option camera_option(std::string& camera_yaw) {
    return {"--camera-yaw", "N|FILE[:COLUMN]", "The game's real camera: one yaw, or a CSV column of them", &camera_yaw};
}

Option row_option(std::optional<std::size_t>& row) {
    return number_option("--row", 0, largest_count, "The CSV row of the first frame. Default: that frame's number",
                         row);
}

Status deliver(Conversion made, const Context& context) {
    context.outputs.write(std::move(made.outputs));
    context.out << made.table << std::flush;
    for (const std::string& note : made.notes) {
        context.say(note);
    }
    return Status::done;
}

}  // namespace

Status inspect_command(const Context& context) {
    std::string path;
    context.parse({file_argument("file", path)}, {Shared::json});
    const FileDescription file = describe_file(path);
    context.warn(file.warnings);
    context.out << (context.json ? report::inspect_json(file) : report::inspect_text(file));
    return Status::done;
}

Status import_command(const Context& context) {
    ImportOptions options;
    MovieArguments movie;
    context.parse(
        {file_argument("file", options.file),
         output_option("The world or scenario to write", options.output),
         {"--level", "NAME", "Which level of a ROM, as `inspect` lists them; or which array of a collision.inc.c",
          &options.mesh.level},
         {"--scale", "N", "Multiply a mesh's coordinates first. Mario is 160 units tall",
          [&](const std::string& text) { options.mesh.scale = parse_scale(text); }},
         movie.original_option(),
         movie.core_option(),
         {"--world", "FILE", "The terrain of a movie or a trace", &options.world},
         frames_option("Only these of a movie or a trace, from 0; either end may be left out", options.frames),
         {"--start", "FIELD=VALUE,...|FILE", "The state before a movie's first frame: values, a CSV row, or both",
          &options.start},
         {"--lag", "FILE[:COLUMN]", "Drop the frames of a .bk2 or .gmv that a CSV column marks as lag", &options.lag},
         camera_option(options.camera_yaw),
         row_option(options.row)},
        {Shared::force});
    if (movie.original.empty()) {
        return deliver(import_file(options), context);
    }
    allow_only(options, "a movie in the whole game", {"--frames", "--lag"});
    movie.frames = options.frames;
    movie.lag = options.lag;
    return deliver(import_from_movie(options.file, movie, options.output, context), context);
}

Status export_command(const Context& context) {
    movies::ExportOptions options;
    MovieArguments movie;
    context.parse(
        {file_argument("scenario", options.scenario),
         output_option("The .bk2 or .m64 to write", options.output),
         {"--into",
          "FILE",
          "Write a copy of this movie, with the inputs over some of its frames",
          &options.into,
          {.needs = "--at"}},
         number_option("--at", 0, most_frames, "The first of those frames, from 0", options.at, {.needs = "--into"}),
         movie.original_option({.needs = "--into", .excludes = "--camera-yaw"}),
         movie.lag_option({.needs = "--original"}),
         movie.core_option(),
         camera_option(options.camera_yaw),
         row_option(options.row)},
        {Shared::force});
    return deliver(movie.original.empty() ? movies::export_movie(options, all_games(), frames_without_camera)
                                          : export_into_movie(options, movie, context),
                   context);
}

Status plot_command(const Context& context) {
    report::PlotOptions options;
    std::string output;
    std::vector<std::string> names;
    context.parse({{"scenarios", "FILE", "", &options.scenarios, {.required = true}},
                   output_option("The SVG picture to write", output),
                   {"--fields", "FIELD", "Draw these over time, in place of the path", &options.fields, {.list = true}},
                   {"--on", "SIDE", any_side + std::string(". Repeat it to draw several. Default: reference"), &names},
                   frames_option("Only these; either end may be left out", options.frames),
                   {"--view", "VIEW", "Of a 3D world: side or top. Default: the one that shows more",
                    [&](const std::string& name) { options.view = parse_view(name); }}},
                  {Shared::force, Shared::limits});
    options.names_sides = !names.empty();
    std::vector<std::unique_ptr<SideChoice>> sides;
    for (const std::string& name : names.empty() ? std::vector<std::string>{"reference"} : names) {
        sides.push_back(context.side(name));
    }
    std::ranges::for_each(options.scenarios, note_input);
    context.outputs.reserve(output, FileKind::plot);
    context.outputs.write({{.path = output, .kind = FileKind::plot, .contents = report::plot_svg(options, sides)}});
    return Status::done;
}

}  // namespace lockstep::cli
