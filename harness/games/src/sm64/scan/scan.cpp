#include "games/sm64/scan/scan.hpp"

#include <optional>
#include <stdexcept>

#include <fmt/format.h>

#include "check/playback.hpp"
#include "formats/case_files.hpp"
#include "model/in_order.hpp"
#include "sides/sides.hpp"
#include "sm64/scan/confirm.hpp"
#include "sm64/scan/pedro/entry.hpp"

namespace lockstep::scan {
namespace {

namespace fs = std::filesystem;

struct Scanned {
    Listing listing;
    Confirmer::Verdict verdict;
    std::exception_ptr save_failure;
};

/// Scans poses, on one thread or as the method says.
class PoseScanner {
public:
    PoseScanner(const Request& request, Method method) : request_(request), method_(std::move(method)) {}

    Scanned operator()(std::size_t job) {
        const std::size_t pose = request_.part.job(job);
        Listing listing{request_.sweep.settings(pose)};
        const World world = world_in(pose);
        const auto add = [&](const auto& rows) {
            for (const auto& row : rows) {
                listing.findings.push_back({row});
            }
        };
        if (request_.subject == Subject::pedro) {
            add(find_pedro_spots(world.as<sm64::World>(), method_));
        } else {
            add(find_invisible_walls(world.as<sm64::World>(), method_));
        }
        Confirmer::Verdict verdict;
        if (request_.confirm != nullptr && !listing.findings.empty()) {
            verdict =
                (confirmer_ ? *confirmer_ : confirmer_.emplace(*request_.game, *request_.confirm, request_.subject))
                    .check(world, listing.findings);
        }
        if (verdict.failure) {
            confirmer_.reset();
        }
        try {
            if (!request_.save.empty()) {
                save_scenarios(world, listing);
            }
        } catch (const Error&) {
            if (!verdict.refutes) {
                throw;
            }
            return {std::move(listing), verdict, std::current_exception()};  // The refutation is shown first.
        }
        return {std::move(listing), verdict};
    }

private:
    /// Brute force is the oracle, so it does without the index. A pose is asked too little to repay one.
    World world_in(std::size_t pose) const {
        if (!request_.sweep.moves_anything() && !method_.brute_force) {
            return request_.world;
        }
        const std::string settings = pose_text(request_.sweep.settings(pose));
        World world = request_.world;
        try {
            sm64::Mesh mesh = request_.sweep.posed(request_.terrain().mesh(), pose);
            world.data = World::of(sm64::World(std::move(mesh), sm64::Lookup::cell_lists)).data;
        } catch (const std::invalid_argument& refusal) {
            throw Error(fmt::format("{}: with {}: {}", world.path.string(), settings, refusal.what()));
        }
        if (!settings.empty()) {
            world.about += (world.about.empty() ? "With " : ", with ") + settings;
            world.path.clear();
        }
        return world;
    }

    void save_scenarios(const World& world, Listing& listing) const {
        const Game& game = *request_.game;
        std::string stem = request_.world.path.stem().string();
        for (const auto& [name, value] : listing.pose) {
            stem += fmt::format("-{}={}", name, value);
        }
        World saved = world;
        std::vector<Output> files;
        for (Finding& finding : listing.findings) {
            const auto* spot = std::get_if<PedroSpot>(&finding.row);
            if (spot == nullptr || spot->kind < PedroKind::edge) {
                continue;
            }
            Entry entry = find_entry(game, world, *spot);
            finding.no_scenario = entry.why_none;
            if (!entry.scenario) {
                continue;
            }
            if (saved.path.empty()) {
                files.push_back(world_output(game, saved, request_.save / (stem + ".json")));
            }
            entry.scenario->world = saved;
            finding.scenario = request_.save / fmt::format("{}-{}-{}.json", stem, spot->floor, spot->ceil);
            const std::string trace = record_trace(*entry.scenario, *reference_side(game), game.columns(world));
            std::ranges::move(case_files(*entry.scenario, finding.scenario, {.trace = trace, .claim = Claim::implied}),
                              std::back_inserter(files));
        }
        request_.outputs->write(std::move(files));
    }

    const Request& request_;
    Method method_;
    std::optional<Confirmer> confirmer_;
};

}  // namespace

void run(const Request& request, const std::function<bool(const Listing&)>& take) {
    const std::size_t poses = request.part.share_of(request.sweep.poses());
    Method each = request.method;
    if (request.sweep.moves_anything()) {
        each.threads = poses == 1 ? each.threads : 1;
        each.progress = nullptr;
    }
    std::size_t done = 0;
    std::size_t found = 0;
    bool refuted = false;
    run_in_order(
        poses, request.method.threads, [&] { return PoseScanner(request, each); },
        [&](const Scanned& scanned) {
            const auto& [listing, verdict, save_failure] = scanned;
            refuted |= verdict.refutes;
            if (verdict.failure && !refuted) {
                std::rethrow_exception(verdict.failure);
            }
            ++done;
            found += listing.findings.size();
            const bool goes_on = take(listing);
            if (save_failure) {
                std::rethrow_exception(save_failure);
            }
            if (request.sweep.moves_anything() && request.method.progress) {
                request.method.progress(static_cast<double>(done) / static_cast<double>(poses), done, found);
            }
            return goes_on;
        });
}

}  // namespace lockstep::scan
