#include "check/checkpoint.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/checksum.hpp"
#include "formats/file.hpp"
#include "formats/json_output.hpp"
#include "sides/sides.hpp"
#include "verify/case_source.hpp"

namespace lockstep {
namespace {

constexpr std::chrono::seconds between_walk_checkpoints(2);

/// Of a binding with its program, and of each file that a side's name has.
std::string fingerprint_of(const Game& game, const Side& original, const Side& port) {
    std::uint32_t crc = 0;
    std::vector<std::filesystem::path> files = files_named_by(original.name());
    std::ranges::copy(files_named_by(port.name()), std::back_inserter(files));
    if (!game.binding_file.empty()) {
        files.push_back(game.binding_file);
        const auto binding = game.stub();
        for (const Contents& contents : binding->contents) {
            crc = crc_of(contents.bytes, crc);
        }
    }
    for (const std::filesystem::path& file : files) {
        crc = crc_of(bytes_of(read_file(file)), crc);
    }
    return fmt::format("{:08x}", crc);
}

}  // namespace

WalkCheckpoint::WalkCheckpoint(const std::filesystem::path& path, const Game& game, const Routine& routine,
                               const Side& original, const Side& port, const VerifyOptions& options)
    : most_cases_(domain_size(routine).value_or(0)),
      file_(path,
            {{"routine", game.name + '/' + routine.name},
             {"original", original.name()},
             {"port", port.name()},
             {"seed", fmt::to_string(options.seed)},
             {"budget", fmt::to_string(options.budget)},
             {"shard", options.part.text()},
             {"inputs", fmt::to_string(most_cases_)}},
            between_walk_checkpoints),
      fingerprint_(fingerprint_of(game, original, port)) {
    const Leniency& leniency = options.leniency;
    if (!leniency.ignored.empty() || !leniency.tolerances.empty() || !leniency.deviations.empty()) {
        throw Error(
            "a checkpoint keeps exact agreement only, so it does not go with --ignore, --tolerance or "
            "--deviations");
    }
    port_files_ = files_of_port(original.name(), game, routine);
    port_files_.merge(files_of_port(port.name(), game, routine));
    std::erase_if(port_files_, [&](const auto& file) { return resolved(file.first) == resolved(path); });
}

void WalkCheckpoint::require_same_files(const JsonNode& root) const {
    const auto refuse = [&](const std::string& change) {
        root.fail("a side's files have changed since this checkpoint" + change + ". Delete it to start again");
    };
    if (root["files"].text() != fingerprint_) {
        refuse("");
    }
    const auto then = root.find("port_files");
    if (!then) {
        return;
    }
    for (const auto& [file, crc] : port_files_) {
        const auto known = then->find(valid_utf8(file));
        if (!known || known->integer<std::uint32_t>() != crc) {
            refuse(fmt::format(": {} {}", file, known ? "is not as it was" : "is new"));
        }
    }
    if (then->members().size() != port_files_.size()) {
        refuse(": the port reads fewer files than it did");
    }
}

Progress WalkCheckpoint::read() {
    const auto count = [&](const JsonNode& node) {
        return node.integer<std::uint64_t>(0, static_cast<std::int64_t>(most_cases_));
    };
    Progress progress;
    file_.read_json([&](const JsonNode& root) {
        require_same_files(root);
        has_other_builds_ = root["build"].text() != this_build() || (!root.find("port_files") && !port_files_.empty());
        progress.compared = count(root["compared"]);
        for (const JsonNode& exit : root["apart"].members()) {
            progress.apart[std::string(exit.key())] = count(exit);
        }
        for (const bool taken : {false, true}) {
            for (const JsonNode& branch : root[taken ? "taken" : "not_taken"].items()) {
                progress.reached.insert({branch.integer<cpu::Address>(), taken});
            }
        }
        if (progress.cases() % exhaustive_shard_size(most_cases_) != 0 || progress.cases() >= most_cases_) {
            root["compared"].fail("no run stops after that many cases");
        }
    });
    return progress;
}

void WalkCheckpoint::write(const Progress& progress) {
    if (!file_.is_due()) {
        return;
    }
    Json json{{"files", fingerprint_},        {"build", has_other_builds_ ? "several" : this_build()},
              {"port_files", port_files_},    {"not_taken", Json::array()},
              {"taken", Json::array()},       {"apart", progress.apart},
              {"compared", progress.compared}};
    for (const cpu::BranchOutcome& outcome : progress.reached) {
        json[outcome.taken ? "taken" : "not_taken"].push_back(outcome.branch);
    }
    file_.write_json(json);
}

}  // namespace lockstep
