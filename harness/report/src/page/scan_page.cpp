#include "page/page.hpp"
#include "report/scan_report.hpp"

namespace lockstep::report {
namespace {

/// Of each kind, so that a sweep's many gaps cannot crowd out its few hovers.
constexpr std::uint64_t most_rows = 10'000;
constexpr std::size_t most_pose_bytes = 4'000'000;

art::Camera map_camera(const Artist& artist) {
    return {.view = artist.traits().has_depth ? art::View::top : art::View::flat,
            .window = {-0x8000, -0x8000, 0x8000, 0x8000}};
}

art::Sketch map_of(const Artist& artist, const World& world) {
    art::Sketch sketch;
    artist.draw(world, map_camera(artist), sketch);
    return sketch;
}

std::vector<std::string> remarks_on(const search::Finding& finding) {
    std::vector<std::string> remarks;
    for (const auto& [words, text] :
         {std::pair("Not confirmed: ", finding.refuted), std::pair("Scenario: ", finding.scenario.string()),
          std::pair("No scenario: ", finding.no_scenario)}) {
        if (!text.empty()) {
            remarks.push_back(words + text);
        }
    }
    return remarks;
}

}  // namespace

void ScanReport::add_to_page(const search::Listing& listing, const search::Finding& finding) {
    if (rows_by_kind_[finding.kind] > most_rows) {
        return;
    }
    if (request_.sweep.moves_anything() && std::exchange(last_pose_on_page_, poses_) != poses_) {
        Json pose{{"name", shown(pose_text(listing.pose))}, {"layers", nullptr}};
        if (pose_bytes_ < most_pose_bytes) {
            const Game& game = request_.game;
            pose["layers"] = layers_json(map_of(*game.artist, game.scans->objects_alone(listing.world)));
        }
        pose_bytes_ += bytes_in_page(pose);
        page_poses_.push_back(std::move(pose));
    }
    std::vector<std::string> texts = cells(listing, finding);
    if (request_.confirm != nullptr) {
        texts.emplace_back(finding.refuted.empty() ? "yes" : "NO");
    }
    Json row{{"cells", all_shown(texts)},
             {"kind", finding.kind},
             {"pose", std::max<std::size_t>(page_poses_.size(), 1) - 1},
             {"at", finding.at}};
    for (const auto& [role, corners] : finding.outlines) {
        row[std::string(role)] = corners;
    }
    row["refuted"] = !finding.refuted.empty();
    row["remarks"] = all_shown(remarks_on(finding));
    page_rows_.push_back(std::move(row));
}

std::string ScanReport::page() const {
    const World& world = request_.sweep.world();
    Page page(fmt::format("scan {}", request_.scan.name), all_confirmed() ? Tone::plain : Tone::bad,
              counted(rows_, request_.scan.noun) + (all_confirmed() ? "" : ", not all confirmed"), world.about);
    page.fact("World", world.path.string());
    page.fact("Level", world.level);
    page.fact("Poses", request_.sweep.moves_anything() ? grouped(poses_) : "");
    page.fact("Oracle",
              request_.confirm == nullptr ? "the reference" : "the reference, and " + request_.confirm->name());

    std::vector<std::string> header = headings();
    if (request_.confirm != nullptr) {
        header.emplace_back("confirmed");
    }
    const Artist& artist = *request_.game.artist;
    const art::Sketch sketch = map_of(artist, page_poses_.empty() ? world : request_.game.scans->level_alone(world));
    page.spots({{"view", view_json(artist, map_camera(artist), sketch)},
                {"bounds", box_json(sketch.bounds().empty() ? art::Box::at({}) : sketch.bounds())},
                {"kinds", all_shown(request_.scan.kinds)},
                {"found", rows_by_kind_},
                {"header", all_shown(header)},
                {"poses", page_poses_},
                {"rows", page_rows_}});
    page.list("The scan", totals());
    return page.html();
}

}  // namespace lockstep::report
