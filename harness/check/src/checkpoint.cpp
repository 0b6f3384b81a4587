#include "check/checkpoint.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "formats/checksum.hpp"
#include "formats/file.hpp"
#include "formats/json.hpp"
#include "sides/sides.hpp"
#include "verify/case_source.hpp"

namespace lockstep {
namespace {

constexpr int format = 1;
constexpr std::string_view kind = "exhaustive check";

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

/// The reference, the stubs and the emulated CPUs are all in the program.
const std::string& this_build() {
    static const std::string crc =
        fmt::format("{:08x}", crc_of(bytes_of(read_file("/proc/self/exe", 8 * largest_file))));
    return crc;
}

}  // namespace

WalkCheckpoint::WalkCheckpoint(std::filesystem::path path, const Game& game, const Routine& routine,
                               const Side& original, const Side& port, const VerifyOptions& options)
    : path_(std::move(path)),
      identity_{{"routine", game.name + '/' + routine.name},
                {"original", original.name()},
                {"port", port.name()},
                {"files", fingerprint_of(game, original, port)},
                {"seed", fmt::to_string(options.seed)},
                {"budget", fmt::to_string(options.budget)},
                {"shard", options.part.text()}},
      most_cases_(domain_size(routine).value_or(0)) {
    identity_.emplace_back("inputs", fmt::to_string(most_cases_));
    const Leniency& leniency = options.leniency;
    if (!leniency.ignored.empty() || !leniency.tolerances.empty() || !leniency.deviations.empty()) {
        throw Error(
            "a checkpoint keeps exact agreement only, so it does not go with --ignore, --tolerance or "
            "--deviations");
    }
    port_files_ = files_of_port(original.name(), game, routine);
    port_files_.merge(files_of_port(port.name(), game, routine));
    std::erase_if(port_files_, [&](const auto& file) { return resolved(file.first) == resolved(path_); });
}

void WalkCheckpoint::require_same_ports(const JsonNode& then) const {
    const auto refuse = [&](std::string_view file, std::string_view change) {
        throw Error(fmt::format(
            "{}: a side's files have changed since this checkpoint: {} {}. Delete the checkpoint to start again",
            path_.string(), file, change));
    };
    for (const auto& [file, crc] : port_files_) {
        const auto known = then.find(valid_utf8(file));
        if (!known || known->integer<std::uint32_t>() != crc) {
            refuse(file, known ? "is not as it was" : "is new");
        }
    }
    if (then.members().size() != port_files_.size()) {
        refuse("the port", "reads fewer files than it did");
    }
}

Progress WalkCheckpoint::read() {
    Progress progress;
    if (!exists(path_)) {
        return progress;
    }
    const JsonDocument document(path_);
    const JsonNode root = document.root();
    if (const auto found = root.find("checkpoint"); !found || found->text() != kind) {
        root.fail("this is not a checkpoint of `verify --exhaustive`");
    }
    if (const auto found = root["format"].integer(); found != format) {
        root["format"].fail(fmt::format("this version of lockstep reads format {}, not {}", format, found));
    }
    for (const auto& [key, value] : identity_) {
        if (root[key].text() != value && key == "files") {
            root.fail("a side's files have changed since this checkpoint. Delete it to start again");
        }
        if (root[key].text() != value) {
            root[key].fail(fmt::format("the checkpoint is for {}, and this run for {}", json_string(root[key].text()),
                                       json_string(value)));
        }
    }
    const auto port_files = root.find("port_files");
    if (port_files) {
        require_same_ports(*port_files);
    }
    has_other_builds_ = root["build"].text() != this_build() || (!port_files && !port_files_.empty());
    const auto count = [&](const JsonNode& node) {
        return node.integer<std::uint64_t>(0, static_cast<std::int64_t>(most_cases_));
    };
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
    return progress;
}

void WalkCheckpoint::discard() const {
    remove(path_);
}

void WalkCheckpoint::write(const Progress& progress) const {
    std::string text = fmt::format("{{\n  \"format\": {},\n  \"checkpoint\": \"{}\",\n", format, kind);
    for (const auto& [key, value] : identity_) {
        text += fmt::format("  \"{}\": {},\n", key, json_string(value));
    }
    text += fmt::format("  \"build\": \"{}\",\n", has_other_builds_ ? "several" : this_build());
    std::vector<std::string> files;
    for (const auto& [file, crc] : port_files_) {
        files.push_back(fmt::format("\n    {}: {}", json_string(file), crc));
    }
    text += fmt::format("  \"port_files\": {{{}}},\n", fmt::join(files, ","));
    for (const bool taken : {false, true}) {
        std::vector<cpu::Address> branches;
        for (const cpu::BranchOutcome& outcome : progress.reached) {
            if (outcome.taken == taken) {
                branches.push_back(outcome.branch);
            }
        }
        text += fmt::format("  \"{}\": [{}],\n", taken ? "taken" : "not_taken", fmt::join(branches, ", "));
    }
    std::vector<std::string> apart;
    apart.reserve(progress.apart.size());
    for (const auto& [exit, count] : progress.apart) {
        apart.push_back(fmt::format("{}: {}", json_string(exit), count));
    }
    write_file(path_, fmt::format("{}  \"apart\": {{{}}},\n  \"compared\": {}\n}}\n", text, fmt::join(apart, ", "),
                                  progress.compared));
}

}  // namespace lockstep
