#include <numeric>

#include "page/page.hpp"
#include "report/pages.hpp"

namespace lockstep::report {
namespace {

/// Of each kind, so that a sweep's many gaps cannot crowd out its few hovers.
constexpr std::uint64_t most_rows = 10'000;
constexpr std::size_t most_pose_bytes = 4'000'000;
constexpr art::Camera from_above{.view = art::View::top, .window = {-0x8000, -0x8000, 0x8000, 0x8000}};

/// Seen from above: `[x, z, x, z, x, z]`.
Json triangle_json(const sm64::Surface& surface) {
    const auto [a, b, c] = surface.vertices;
    return {a.x, a.z, b.x, b.z, c.x, c.z};
}

/// The level never moves, so a sweep needs only its objects placed anew.
World objects_in_pose(const scan::Request& request, std::size_t pose) {
    const sm64::Mesh objects{.objects = request.terrain().mesh().objects};
    return World::of(sm64::World(request.sweep.posed(objects, pose), sm64::Lookup::cell_lists));
}

void add_geometry(Json& json, const scan::Finding& finding, const sm64::World& level, const sm64::World& objects) {
    const auto triangle = [&](sm64::SurfaceId id) {
        const auto first_of_objects = static_cast<sm64::SurfaceId>(level.mesh().triangles.size());
        return triangle_json(id < first_of_objects ? level.surface(id) : objects.surface(id - first_of_objects));
    };
    std::visit([&](const auto& row) { json["at"] = {row.column.x, row.column.z}; }, finding.row);
    if (const auto* spot = std::get_if<scan::PedroSpot>(&finding.row)) {
        json["floor"] = triangle(spot->floor);
        json["ceiling"] = triangle(spot->ceil);
    } else {
        const auto& wall = std::get<scan::InvisibleWall>(finding.row);
        json[wall.kind == scan::WallKind::hole ? "floor" : "ceiling"] = triangle(wall.triangle);
    }
}

std::vector<std::string> remarks_on(const scan::Finding& finding) {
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

ScanPage::ScanPage(const scan::Request& request)
    : request_(request), found_by_kind_(kinds_of(request.subject).size()) {}

void ScanPage::add(const scan::Listing& listing) {
    const std::size_t pose = request_.part.job(listings_++);
    World objects;
    for (const scan::Finding& finding : listing.findings) {
        if (found_by_kind_[kind_of(finding)]++ >= most_rows) {
            continue;
        }
        if (!objects.data) {
            objects = objects_in_pose(request_, pose);
            art::Sketch sketch;
            if (pose_bytes_ < most_pose_bytes) {
                request_.game->artist->draw(objects, from_above, sketch);
            }
            poses_.push_back({{"name", shown(scan::pose_text(listing.pose))},
                              {"layers", pose_bytes_ < most_pose_bytes ? layers_json(sketch) : Json()}});
            pose_bytes_ += bytes_in_page(poses_.back());
        }
        auto [names, cells] = scan_row(request_, listing.pose, finding);
        if (request_.confirm != nullptr) {
            names.emplace_back("confirmed");
            cells.emplace_back(finding.refuted.empty() ? "yes" : "NO");
        }
        header_ = std::move(names);
        Json json{{"cells", all_shown(cells)},
                  {"kind", kind_of(finding)},
                  {"pose", poses_.size() - 1},
                  {"refuted", !finding.refuted.empty()},
                  {"remarks", all_shown(remarks_on(finding))}};
        add_geometry(json, finding, request_.terrain(), objects.as<sm64::World>());
        rows_.push_back(std::move(json));
    }
}

std::string ScanPage::html(const std::vector<std::string>& remarks, bool all_confirmed) const {
    const bool pedro = request_.subject == scan::Subject::pedro;
    const std::uint64_t found = std::accumulate(found_by_kind_.begin(), found_by_kind_.end(), std::uint64_t{0});
    Page page(pedro ? "scan pedro" : "scan invisible-walls", all_confirmed ? Tone::plain : Tone::bad,
              counted(found, pedro ? "pedro spot" : "invisible wall") + (all_confirmed ? "" : ", not all confirmed"),
              request_.world.about);
    page.fact("World", request_.world.path.string());
    page.fact("Level", request_.world.level);
    page.fact("Poses", request_.sweep.moves_anything() ? grouped(listings_) : "");
    page.fact("Oracle",
              request_.confirm == nullptr ? "the reference" : "the reference, and " + request_.confirm->name());

    const Artist& artist = *request_.game->artist;
    const bool swept = request_.sweep.moves_anything() && !poses_.empty();
    World level = request_.world;
    if (swept) {
        sm64::Mesh mesh = request_.terrain().mesh();
        mesh.objects.clear();
        level = World::of(sm64::World(std::move(mesh), sm64::Lookup::cell_lists));
    }
    art::Sketch sketch;
    artist.draw(level, from_above, sketch);
    const art::Box bounds = sketch.bounds().empty() ? art::Box::at({}) : sketch.bounds();
    page.spots({{"view", view_json(artist, from_above, sketch)},
                {"bounds", box_json(bounds)},
                {"kinds", all_shown(kinds_of(request_.subject))},
                {"found", found_by_kind_},
                {"header", all_shown(header_)},
                {"poses", swept ? poses_ : Json::array()},
                {"rows", rows_}});
    page.list("The scan", remarks);
    return page.html();
}

}  // namespace lockstep::report
