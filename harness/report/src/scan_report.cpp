#include "report/scan_report.hpp"

#include <utility>

#include "page/page.hpp"

namespace lockstep::report {
namespace {

using search::Finding;
using search::Listing;

Json cell_json(const search::TableCell& cell) {
    if (const auto* text = std::get_if<std::string>(&cell)) {
        return text->empty() ? Json() : Json(*text);
    }
    const auto* real = std::get_if<float>(&cell);
    return real != nullptr ? json_of(Type::f32, from_float(*real)) : Json(std::get<std::int64_t>(cell));
}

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

}  // namespace

ScanReport::ScanReport(const search::ScanRequest& request, Form form, bool with_page)
    : request_(request),
      form_(form),
      with_page_(with_page),
      objects_(request.game.scans->objects_in(request.sweep.world())),
      rows_by_kind_(request.scan.kinds.size()) {}

std::vector<std::string> ScanReport::headings() const {
    const search::Scan& scan = request_.scan;
    std::vector<std::string> names;
    std::ranges::transform(request_.sweep.settings(0), std::back_inserter(names), &search::Setting::name);
    names.insert(names.end(), scan.headings.begin(), scan.headings.end());
    if (!objects_.empty()) {
        names.insert(names.end(), scan.object_headings.begin(), scan.object_headings.end());
    }
    return names;
}

// A float has the fewest digits that read back to the same bits.
std::vector<std::string> ScanReport::cells(const Listing& listing, const Finding& finding) const {
    std::vector<std::string> texts;
    for (const search::Setting& setting : listing.pose) {
        texts.push_back(fmt::to_string(setting.value));
    }
    const std::size_t shown = objects_.empty() ? request_.scan.headings.size() : finding.cells.size();
    for (const search::TableCell& cell : std::span(finding.cells).first(shown)) {
        texts.push_back(std::visit([](const auto& value) { return fmt::format("{}", value); }, cell));
    }
    return texts;
}

std::string ScanReport::take_header() {
    if (form_ == Form::json || std::exchange(header_given_, true)) {
        return "";
    }
    return fmt::format("{}{}\n", fmt::join(headings(), ","), objects_.empty() ? "" : ",objects");
}

Json ScanReport::row_json(const Listing& listing, const Finding& finding) const {
    Json row;
    for (const search::Setting& setting : listing.pose) {
        row[setting.name] = setting.value;
    }
    auto cell = finding.cells.begin();
    for (const auto* names : {&request_.scan.headings, &request_.scan.object_headings}) {
        for (const std::string_view name : *names) {
            row[std::string(name)] = cell_json(*cell++);
        }
    }
    if (request_.confirm != nullptr) {
        row["refuted"] = cell_json(finding.refuted);
    }
    if (!request_.save.empty()) {
        row["scenario"] = cell_json(finding.scenario.string());
        row["no_scenario"] = cell_json(finding.no_scenario);
    }
    return row;
}

ScanReport::Output ScanReport::add(const Listing& listing) {
    Output output{take_header()};
    ++poses_;
    for (const Finding& finding : listing.findings) {
        ++rows_;
        ++rows_by_kind_[finding.kind];
        if (form_ == Form::json) {
            json_rows_.push_back(row_json(listing, finding));
        } else {
            output.text += fmt::format("{}{}{}\n", fmt::join(cells(listing, finding), ","), objects_.empty() ? "" : ",",
                                       fmt::join(objects_, " "));
        }
        if (with_page_) {
            add_to_page(listing, finding);
        }
        const auto remark = [&](const std::string& text) {
            output.remarks.push_back(fmt::format("{}{}{} ({}): {}", pose_text(listing.pose),
                                                 listing.pose.empty() ? "" : ": ", finding.name,
                                                 request_.scan.kinds[finding.kind], text));
        };
        if (!finding.refuted.empty()) {
            ++refuted_;
            remark(fmt::format("not confirmed on {}: {}", request_.confirm->name(), finding.refuted));
        }
        saved_ += finding.scenario.empty() ? 0U : 1U;
        if (!finding.no_scenario.empty()) {
            ++unsaved_;
            remark("no scenario found: " + finding.no_scenario);
        }
    }
    return output;
}

std::vector<std::string> ScanReport::totals() const {
    std::vector<std::string> kinds;
    for (const std::string_view kind : request_.scan.kinds) {
        kinds.push_back(fmt::format("{} {}", grouped(rows_by_kind_[kinds.size()]), kind));
    }
    std::string summary = fmt::format("{} ({})", counted(rows_, request_.scan.noun), fmt::join(kinds, ", "));
    if (request_.sweep.moves_anything()) {
        summary += " in " + counted(poses_, "pose");
    }
    if (!request_.part.is_whole()) {
        summary += ", part " + request_.part.text();
    }
    summary +=
        objects_.empty() ? "; no objects present" : fmt::format("; objects present: {}", fmt::join(objects_, ", "));

    std::vector<std::string> remarks{summary};
    if (const auto moving = request_.game.scans->moving_in(request_.sweep.world()); !moving.empty()) {
        remarks.push_back(fmt::format("objects that move were held still where the file places them{}: {}",
                                      request_.sweep.moves_anything() ? ", but for the sweep" : "",
                                      fmt::join(moving, ", ")));
    }
    if (request_.confirm != nullptr) {
        const std::vector<std::string> notes = request_.confirm->notes();
        remarks.push_back(fmt::format("{} of {} confirmed on {}{}", grouped(rows_ - refuted_), grouped(rows_),
                                      request_.confirm->name(), notes.empty() ? "" : " (" + notes[0] + ")"));
    }
    if (!request_.save.empty()) {
        remarks.push_back(fmt::format("saved {} in {}; found none for {}", counted(saved_, "scenario"),
                                      request_.save.string(), counted(unsaved_, "spot")));
    }
    return remarks;
}

ScanReport::Output ScanReport::finish() {
    if (form_ == Form::csv) {
        return {take_header(), totals()};
    }
    Json all{{"scan", request_.scan.name},
             {"objects", objects_},
             {"held_still", request_.game.scans->moving_in(request_.sweep.world())},
             {"poses", poses_},
             {"shard", request_.part.is_whole() ? Json() : Json(request_.part.text())},
             {"confirm", request_.confirm == nullptr ? Json() : Json(request_.confirm->name())}};
    all["rows"] = std::move(json_rows_);
    return {json_report(all), totals()};
}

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
        pose_bytes_ += pose.dump().size();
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
    Json& remarks = row["remarks"] = Json::array();
    for (const auto& [words, text] :
         {std::pair("Not confirmed: ", finding.refuted), std::pair("Scenario: ", finding.scenario.string()),
          std::pair("No scenario: ", finding.no_scenario)}) {
        if (!text.empty()) {
            remarks.push_back(shown(words + text));
        }
    }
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
