#include "search/scan.hpp"

#include <fmt/ranges.h>

#include "check/playback.hpp"
#include "formats/case_files.hpp"
#include "formats/world_file.hpp"
#include "model/in_order.hpp"
#include "sides/sides.hpp"

namespace lockstep::search {
namespace {

struct ScannedPose {
    Listing listing;
    bool is_refuted = false;
    std::exception_ptr side_failure;  ///< It crashed, or declined the world.
    std::exception_ptr save_failure;
};

/// For one thread, though the method may use more.
class PoseScanner {
public:
    PoseScanner(const ScanRequest& request, const ScanMethod& method) : request_(request), method_(method) {}

    ScannedPose operator()(std::size_t job) {
        const std::size_t pose = request_.part.job(job);
        const World world = request_.sweep.posed(pose);
        ScannedPose scanned{{request_.sweep.settings(pose), world, request_.scan.find(world, method_)}};
        if (request_.confirm != nullptr && !scanned.listing.findings.empty()) {
            confirm(scanned);
        }
        try {
            if (!request_.save.empty()) {
                save_scenarios(scanned.listing);
            }
        } catch (const Error&) {
            if (!scanned.is_refuted) {
                throw;
            }
            scanned.save_failure = std::current_exception();  // The refutation is shown first.
        }
        return scanned;
    }

private:
    void confirm(ScannedPose& scanned) {
        if (callers_.empty()) {
            for (const std::string_view name : request_.scan.routines) {
                callers_[name] = request_.confirm->caller(request_.game.routine(name));
            }
        }
        const Refuter refute = request_.scan.refuter(request_.game, scanned.listing.world, callers_);
        for (Finding& finding : scanned.listing.findings) {
            if (scanned.side_failure) {
                finding.refuted = "it was not checked, after that failure";
                continue;
            }
            try {
                finding.refuted = refute(finding);
                scanned.is_refuted |= !finding.refuted.empty();
            } catch (const Error& error) {
                scanned.side_failure = std::current_exception();
                finding.refuted = fmt::format("it was not checked: {}", error.what());
                callers_.clear();
            }
        }
    }

    void save_scenarios(Listing& listing) const {
        const Game& game = request_.game;
        std::string stem = request_.sweep.world().path.stem().string();
        for (const Setting& setting : listing.pose) {
            stem += fmt::format("-{}={}", setting.name, setting.value);
        }
        World saved = listing.world;
        std::vector<Output> files;
        for (Finding& finding : listing.findings) {
            auto [scenario, name, why_none] = request_.scan.demonstrate(game, listing.world, finding);
            finding.no_scenario = why_none;
            if (!scenario) {
                continue;
            }
            if (saved.path.empty()) {
                files.push_back(world_output(game, saved, request_.save / (stem + ".json")));
            }
            scenario->world = saved;
            finding.scenario = request_.save / fmt::format("{}-{}.json", stem, name);
            const std::string trace = record_trace(*scenario, *reference_side(game), game.columns(saved));
            std::ranges::move(case_files(*scenario, finding.scenario, {.trace = trace, .claim = Claim::implied}),
                              std::back_inserter(files));
        }
        request_.outputs->write(std::move(files));
    }

    const ScanRequest& request_;
    const ScanMethod& method_;
    Callers callers_;
};

void check_request(const ScanRequest& request) {
    if (!request.part.is_whole() && !request.sweep.moves_anything()) {
        throw Error("--shard: it splits the poses of a --sweep, and there is none");
    }
    if (request.save.empty()) {
        return;
    }
    if (request.scan.demonstrate == nullptr) {
        std::vector<std::string_view> nouns;
        for (const Scan& scan : request.game.scans->all) {
            if (scan.demonstrate != nullptr) {
                nouns.push_back(scan.noun);
            }
        }
        throw Error(fmt::format("--save: only {}s have scenarios", fmt::join(nouns, "s and ")));
    }
    request.outputs->reserve_folder(request.save);
}

}  // namespace

const Scan* Scans::find(std::string_view name) const {
    const auto scan = std::ranges::find(all, name, &Scan::name);
    return scan == all.end() ? nullptr : &*scan;
}

ScanRequest open_scan(std::string_view name, const std::filesystem::path& world_file,
                      std::span<const std::string> ranges, std::span<const Game> games) {
    const auto has_it = [&](const Game& game) { return game.scans != nullptr && game.scans->find(name) != nullptr; };
    const auto first_with_it = std::ranges::find_if(games, has_it);
    if (first_with_it == games.end()) {
        std::vector<std::string_view> known;
        for (const Game& game : games) {
            if (game.scans != nullptr) {
                std::ranges::copy(names_of(game.scans->all), std::back_inserter(known));
            }
        }
        throw Error(unknown_name("scan", name, known));
    }
    const JsonDocument document(world_file);
    const Game& of_file = game_of(document.root(), games);
    const Game& game = has_it(of_file) ? of_file : *first_with_it;  // Which then refuses the world, and says why.
    World world = read_world(game, document.root());
    world.path = world_file;
    return {game, *game.scans->find(name), Sweep(ranges, game, std::move(world))};
}

void run_scan(const ScanRequest& request, const std::function<bool(const Listing&)>& take) {
    check_request(request);
    const std::size_t poses = request.part.share_of(request.sweep.poses());
    ScanMethod each = request.method;
    if (request.sweep.moves_anything()) {
        each.threads = poses == 1 ? each.threads : 1;
        each.progress = nullptr;
    }
    std::size_t done = 0;
    std::size_t found = 0;
    bool any_refuted = false;
    run_in_order(
        poses, request.method.threads, [&] { return PoseScanner(request, each); },
        [&](const ScannedPose& scanned) {
            any_refuted |= scanned.is_refuted;
            if (scanned.side_failure && !any_refuted) {
                std::rethrow_exception(scanned.side_failure);
            }
            ++done;
            found += scanned.listing.findings.size();
            const bool goes_on = take(scanned.listing);
            if (scanned.save_failure) {
                std::rethrow_exception(scanned.save_failure);
            }
            if (request.sweep.moves_anything() && request.method.progress) {
                request.method.progress(static_cast<double>(done) / static_cast<double>(poses), done, found);
            }
            return goes_on;
        });
}

}  // namespace lockstep::search
