#include "occupant.hpp"

#include "formats/case_files.hpp"
#include "formats/checkpoint.hpp"
#include "formats/console_image.hpp"
#include "formats/movies/movie.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "included_recordings.hpp"
#include "sides/sides.hpp"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

bool is_movie(const fs::path& path, std::string_view contents) try {
    return movies::read_movie(path, contents).has_value();
} catch (const Error&) {  // An archive may yet hold a ROM.
    return false;
}

bool is_rom(const fs::path& path, std::string_view contents) try {
    return mega_drive_cartridge(bytes_of(contents)) || n64_cartridge(bytes_of(contents)) ||
           recognise_rom(path, contents, all_games());
} catch (const Error&) {  // A release that lockstep cannot run.
    return true;
}

FileKind kind_of_markup(std::string_view text) {
    constexpr std::size_t longest_head = 2000;
    const auto has = [](std::string_view in, std::string_view part) { return in.find(part) != std::string_view::npos; };
    const std::string_view head = text.substr(0, longest_head);
    if (head.starts_with("<!DOCTYPE html>") && has(head.substr(0, head.find("</title>")), " - lockstep ")) {
        return FileKind::page;
    }
    if (head.starts_with("<svg") && has(text, R"(<rect class="paper")")) {
        return FileKind::plot;
    }
    const std::size_t root = head.find('<', head.starts_with("<?xml") ? 1 : 0);
    return head.starts_with('<') && root != std::string_view::npos && head.substr(root).starts_with("<testsuite")
               ? FileKind::junit
               : FileKind::other;
}

Occupant identify_json(const fs::path& path, std::string_view text) {
    const JsonDocument document(text, path.string());
    const JsonNode root = document.root();
    const JsonKind kind = kind_of(root);
    if (kind == JsonKind::foreign || kind == JsonKind::world) {
        return {kind == JsonKind::world ? FileKind::world : FileKind::other};
    }
    const auto about = root.find("about");
    const bool is_real = is_from_real_code(path, about ? about->text() : "");
    const fs::path trace = trace_beside(path);
    return kind == JsonKind::saved_call
               ? Occupant{FileKind::saved_call, is_real}
               : Occupant{FileKind::scenario, is_regular_file(trace) && (is_real || is_included_recording(trace))};
}

}  // namespace

Occupant identify(const fs::path& path) try {
    if (recognise_checkpoint(resolved(path))) {
        return {FileKind::checkpoint};
    }
    const std::string contents = peek_file(resolved(path));
    if (const FileKind markup = kind_of_markup(contents); markup != FileKind::other) {
        return {markup};
    }
    if (is_movie(path, contents)) {
        return {FileKind::movie, true};
    }
    return is_rom(path, contents) ? Occupant{FileKind::rom} : identify_json(path, contents);
} catch (const Error&) {
    return {FileKind::other};
}

}  // namespace lockstep::cli
