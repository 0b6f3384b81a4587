// Decides what a file is, for `inspect`, `import` and the policy on outputs.
#pragma once

#include <exception>

#include "formats/import.hpp"
#include "formats/movies/movie.hpp"
#include "formats/world_file.hpp"
#include "sides/sides.hpp"

namespace lockstep {

struct ForeignTrace {
    const Game& game;
    std::filesystem::path folder;
};

/// Throws Error for a folder that is none.
std::optional<ForeignTrace> find_foreign_trace(const std::string& path);

/// What has been read of the file in finding out is kept.
struct KnownFile {
    FileKind kind = FileKind::other;
    std::optional<movies::Movie> movie;
    std::optional<RecognisedRom> rom;  ///< Nothing for a ROM of another game.
    std::optional<ImportedWorld> mesh;
    std::exception_ptr damage;  ///< The Error that says why it cannot be used as what it seems to be.

    void require_sound() const {
        if (damage) {
            std::rethrow_exception(damage);
        }
    }
};

/// By its contents. Tables and JSON are left as `other`, since they must be parsed to be told apart.
KnownFile recognise_file(const std::string& path, std::string_view contents, const MeshOptions& mesh = {});

/// For a file that a command has no use for. `expected` is what it is not, unless it is an archive.
[[noreturn]] void refuse_file(const std::string& path, std::string_view contents, std::string_view expected);

}  // namespace lockstep
