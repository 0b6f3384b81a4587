#include "known_file.hpp"

#include <fmt/ranges.h>

#include "formats/case_files.hpp"
#include "formats/checkpoint.hpp"
#include "formats/console_image.hpp"
#include "formats/packed_file.hpp"
#include "formats/scenario_file.hpp"
#include "games/files.hpp"
#include "games/games.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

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

std::optional<ForeignTrace> find_foreign_trace(const std::string& path) {
    std::vector<std::string> expected;
    for (const Game& game : all_games()) {
        if (const auto& importer = game.trace_importer) {
            if (const auto folder = importer->find(path)) {
                return ForeignTrace{game, *folder};
            }
            expected.push_back(fmt::format("{}: a folder with {}", importer->name, importer->files));
        }
    }
    if (fs::is_directory(path)) {
        throw Error(fmt::format("{}: expected {}", path, fmt::join(expected, "; or ")));
    }
    return std::nullopt;
}

KnownFile recognise_file(const std::string& path, std::string_view contents, const MeshOptions& mesh) {
    KnownFile file{kind_of_markup(contents)};
    // Some snapshots are known by their size alone, and C source by words that an `about` may quote.
    const bool is_json = fs::path(path).extension() == ".json" && contents.find('\0') == std::string_view::npos;
    if (file.kind != FileKind::other || is_json) {
        return file;
    }
    // What is damaged as one kind may yet be another: an archive may hold a ROM beside a broken movie.
    const auto fails = [&](const auto& read) {
        try {
            read();
            return false;
        } catch (const Error&) {
            file.damage = file.damage ? file.damage : std::current_exception();
            return true;
        }
    };
    if (!fails([&] { file.movie = movies::read_movie(path, contents); }) && file.movie) {
        file.kind = FileKind::movie;
    } else if (fails([&] { file.rom = recognise_rom(path, contents, all_games()); }) || file.rom ||
               mega_drive_cartridge(bytes_of(contents)) || n64_cartridge(bytes_of(contents))) {
        file.kind = FileKind::rom;  // Even a release that lockstep cannot run.
    } else if (!is_packed(contents)) {
        fails([&] { file.mesh = import_world(path, contents, all_games(), mesh); });
    }
    return file;
}

void refuse_file(const std::string& path, std::string_view contents, std::string_view expected) {
    throw Error(is_packed(contents) ? fmt::format("{}: {}, with no ROM or movie that lockstep knows", path,
                                                  describe_archive(path, contents))
                                    : fmt::format("{}: not {}", path, expected));
}

Occupant identify(const fs::path& path) try {
    if (recognise_checkpoint(resolved(path))) {
        return {FileKind::checkpoint};
    }
    const std::string contents = peek_file(resolved(path));
    const FileKind kind = recognise_file(path, contents).kind;
    return kind == FileKind::other ? identify_json(path, contents) : Occupant{kind, kind == FileKind::movie};
} catch (const Error&) {
    return {FileKind::other};
}

}  // namespace lockstep
