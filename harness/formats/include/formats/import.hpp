// What is asked of the readers of other programs' files, and what they give back.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/output.hpp"
#include "model/game.hpp"

namespace lockstep {

/// What `inspect` says. Names are lower snake case, and are the keys of the JSON.
struct FileDescription {
    struct Count {
        std::string name;
        std::optional<std::size_t> value;
    };
    struct List {
        std::string name;
        std::vector<std::string> items;
    };

    std::string kind;
    std::string game;  ///< Empty if the file is of no known game.
    std::vector<Fact> facts;
    std::vector<Count> counts;
    std::optional<bool> unmodified;
    std::vector<List> lists;
    std::vector<std::string> warnings;
};

/// As `import` takes them. Each kind of file uses some.
struct ImportOptions {
    std::string file;
    std::string output;
    MeshOptions mesh;  ///< Its level also chooses one of a ROM's.
    std::string world;
    std::optional<Range> frames;
    std::vector<std::string> start;
    std::string camera_yaw;
    std::string lag;
    std::optional<std::size_t> row;
};

/// Throws Error for any other option. One that would change nothing is a mistake, and the user should hear of it.
void allow_only(const ImportOptions& options, std::string_view kind, const std::vector<std::string_view>& allowed);

/// What an import or an export has made, and what to tell the user once that is written.
struct Conversion {
    std::vector<Output> outputs;
    std::string table;  ///< CSV, for standard output.
    std::vector<std::string> notes;

    void warn(const std::string& warning) { notes.push_back("warning: " + warning); }
    void warn(std::span<const std::string> warnings) {
        for (const std::string& warning : warnings) {
            warn(warning);
        }
    }
};

/// Reads the traces that another project records of a whole game, each of which is a folder.
class TraceImporter {
public:
    std::string_view name;   ///< `an OpenGGF trace`
    std::string_view files;  ///< Those that the folder has, in words.
    /// The trace's folder, if the path is that or one of its files.
    std::optional<std::filesystem::path> (*find)(const std::filesystem::path& path);
    FileDescription (*describe)(const Game& game, const std::filesystem::path& folder);
    /// A scenario with its trace, from the options' world and frames.
    Conversion (*convert)(const Game& game, const std::filesystem::path& folder, const ImportOptions& options);
};

}  // namespace lockstep
