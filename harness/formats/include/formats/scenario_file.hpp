// Scenarios and saved calls, as JSON.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <span>
#include <string>

#include "formats/binding_file.hpp"
#include "formats/json.hpp"
#include "model/scenario.hpp"

namespace lockstep {

/// Reads files that name a game and a world, and each world only once. It may be shared between threads.
class CaseReader {
public:
    explicit CaseReader(std::span<const Game> games) : games_(games) {}

    Scenario scenario(const std::filesystem::path& path) { return scenario(path, JsonDocument(path).root()); }
    Scenario scenario(const std::filesystem::path& path, const JsonNode& root);
    /// For a search: a scenario, or a world with its default start.
    Scenario beginning(const std::filesystem::path& path, const JsonNode& root);
    SavedCall saved_call(const std::filesystem::path& path, const JsonNode& root);

private:
    const Game& bound_game(const std::filesystem::path& beside, const JsonNode& root);
    World world(const Game& game, const std::filesystem::path& beside, const JsonNode& name);

    std::span<const Game> games_;
    BindingFiles bindings_;
    std::mutex mutex_;
    std::map<std::pair<const Game*, std::filesystem::path>, World> worlds_;
};

enum class JsonKind { scenario, saved_call, world, foreign };

/// By its keys. A file that is none of these may be a damaged one, and reading it says how.
JsonKind kind_of(const JsonNode& root);

/// `world` is the path as the file will have it: relative to the file, or empty for none.
std::string scenario_text(const Scenario& scenario, const std::string& world);
/// `path` is where the text will go: it names a binding file relative to that.
std::string saved_call_text(const SavedCall& call, const std::string& world, const std::filesystem::path& path,
                            const std::string& about = "");

}  // namespace lockstep
