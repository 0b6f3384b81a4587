#include "report/scan_report.hpp"

#include <array>
#include <utility>

#include <fmt/ranges.h>

#include "formats/state_json.hpp"
#include "report/json_text.hpp"
#include "report/text.hpp"
#include "wording.hpp"

namespace lockstep::report {
namespace {

using scan::InvisibleWall;
using scan::PedroSpot;

constexpr std::array<std::string_view, 4> pedro_kinds{"gap", "step", "edge", "hover"};
constexpr std::array<std::string_view, 2> wall_kinds{"hole", "exposed-ceiling"};

/// One row, in both forms. No value needs quoting in CSV: an object's name is letters, digits, _ and -.
struct Cells {
    std::vector<std::string> names;
    std::vector<std::string> csv;
    JsonObject json;

    Cells& add(std::string_view name, std::string text, std::string_view as_json) {
        names.emplace_back(name);
        csv.push_back(std::move(text));
        json.raw(name, as_json);
        return *this;
    }

    Cells& whole(std::string_view name, std::integral auto value) {
        return add(name, fmt::to_string(value), fmt::to_string(value));
    }
    /// In CSV, the fewest digits that read back to the same bits.
    Cells& real(std::string_view name, float value) {
        return add(name, fmt::format("{}", value), value_json(Type::f32, from_float(value)));
    }
    Cells& word(std::string_view name, std::string_view text) {
        return add(name, std::string(text), text.empty() ? "null" : json_string(text));
    }
    Cells& object(std::string_view name, const sm64::World& world, sm64::SurfaceId id) {
        if (world.mesh().objects.empty()) {
            json.raw(name, "null");
            return *this;
        }
        const sm64::Object* owner = world.object_of(id);
        return word(name, owner == nullptr ? "" : owner->name);
    }
};

void add_cells(Cells& cells, const sm64::World& world, const PedroSpot& spot) {
    cells.whole("floor", spot.floor).whole("ceil", spot.ceil);
    cells.word("kind", pedro_kinds.at(static_cast<std::size_t>(spot.kind)));
    cells.whole("x", spot.column.x).real("y", spot.y).whole("z", spot.column.z);
    cells.real("floor_height", spot.floor_height).real("ceil_height", spot.ceil_height);
    cells.whole("from_x", spot.from.x).whole("from_z", spot.from.z).whole("columns", spot.columns);
    cells.object("floor_object", world, spot.floor).object("ceil_object", world, spot.ceil);
}

void add_cells(Cells& cells, const sm64::World& world, const InvisibleWall& wall) {
    cells.word("kind", wall_kinds.at(static_cast<std::size_t>(wall.kind))).whole("triangle", wall.triangle);
    cells.whole("x", wall.column.x).whole("z", wall.column.z).real("ceil_height", wall.ceil_height);
    cells.whole("from_x", wall.from.x).real("from_y", wall.from_y).whole("from_z", wall.from.z);
    cells.whole("columns", wall.columns).whole("blocking", wall.blocking);
    cells.object("object", world, wall.triangle);
}

Cells cells_of(const scan::Request& request, std::span<const scan::Setting> pose, const scan::Finding& finding) {
    Cells cells;
    for (const auto& [name, value] : pose) {
        cells.whole(name, value);
    }
    std::visit([&](const auto& row) { add_cells(cells, request.terrain(), row); }, finding.row);
    const auto add_text_or_null = [&](std::string_view name, const std::string& text) {
        cells.json.raw(name, text.empty() ? "null" : json_string(text));
    };
    if (request.confirm != nullptr) {
        add_text_or_null("refuted", finding.refuted);
    }
    if (!request.save.empty()) {
        add_text_or_null("scenario", finding.scenario.string());
        add_text_or_null("no_scenario", finding.no_scenario);
    }
    return cells;
}

std::string finding_name(const scan::Listing& listing, const scan::Finding& finding) {
    const std::string pose = listing.pose.empty() ? "" : scan::pose_text(listing.pose) + ": ";
    if (const auto* spot = std::get_if<PedroSpot>(&finding.row)) {
        return fmt::format("{}floor {}, ceiling {} ({})", pose, spot->floor, spot->ceil,
                           pedro_kinds.at(kind_of(finding)));
    }
    return fmt::format("{}triangle {} ({})", pose, std::get<InvisibleWall>(finding.row).triangle,
                       wall_kinds.at(kind_of(finding)));
}

}  // namespace

std::span<const std::string_view> kinds_of(scan::Subject subject) {
    return subject == scan::Subject::pedro ? std::span<const std::string_view>(pedro_kinds) : wall_kinds;
}

std::size_t kind_of(const scan::Finding& finding) {
    return std::visit([](const auto& row) { return static_cast<std::size_t>(row.kind); }, finding.row);
}

std::pair<Row, Row> scan_row(const scan::Request& request, std::span<const scan::Setting> pose,
                             const scan::Finding& finding) {
    Cells cells = cells_of(request, pose, finding);
    return {std::move(cells.names), std::move(cells.csv)};
}

ScanReport::ScanReport(const scan::Request& request, bool json)
    : request_(request), json_(json), rows_by_kind_(kinds_of(request.subject).size()) {
    for (const sm64::Object& object : request.terrain().mesh().objects) {
        objects_.push_back(object.name);
    }
}

std::string ScanReport::take_header() {
    if (json_ || std::exchange(header_given_, true)) {
        return "";
    }
    scan::Finding any;
    if (request_.subject == scan::Subject::invisible_walls) {
        any.row = InvisibleWall{};
    }
    return fmt::format("{}{}\n", fmt::join(cells_of(request_, request_.sweep.settings(0), any).names, ","),
                       objects_.empty() ? "" : ",objects");
}

ScanReport::Output ScanReport::add(const scan::Listing& listing) {
    Output output{take_header()};
    ++poses_;
    for (const scan::Finding& finding : listing.findings) {
        ++rows_;
        ++rows_by_kind_[kind_of(finding)];
        const Cells cells = cells_of(request_, listing.pose, finding);
        if (json_) {
            json_rows_.push_back(cells.json.str());
        } else {
            output.text += fmt::format("{}{}{}\n", fmt::join(cells.csv, ","), objects_.empty() ? "" : ",",
                                       fmt::join(objects_, " "));
        }
        if (!finding.refuted.empty()) {
            ++refuted_;
            output.remarks.push_back(fmt::format("{}: not confirmed on {}: {}", finding_name(listing, finding),
                                                 request_.confirm->name(), finding.refuted));
        }
        saved_ += finding.scenario.empty() ? 0U : 1U;
        if (!finding.no_scenario.empty()) {
            ++unsaved_;
            output.remarks.push_back(
                fmt::format("{}: no scenario found: {}", finding_name(listing, finding), finding.no_scenario));
        }
    }
    return output;
}

std::string ScanReport::summary() const {
    std::vector<std::string> kinds;
    for (const std::string_view kind : kinds_of(request_.subject)) {
        kinds.push_back(fmt::format("{} {}", grouped(rows_by_kind_[kinds.size()]), kind));
    }
    std::string text = fmt::format(
        "{} ({})", counted(rows_, request_.subject == scan::Subject::pedro ? "pedro spot" : "invisible wall"),
        fmt::join(kinds, ", "));
    if (request_.sweep.moves_anything()) {
        text += " in " + counted(poses_, "pose");
    }
    if (!request_.part.is_whole()) {
        text += ", part " + request_.part.text();
    }
    return text + (objects_.empty() ? "; no objects present"
                                    : fmt::format("; objects present: {}", fmt::join(objects_, ", ")));
}

ScanReport::Output ScanReport::finish() {
    Output output{take_header(), {summary()}};
    if (request_.confirm != nullptr) {
        const std::vector<std::string> notes = request_.confirm->notes();
        output.remarks.push_back(fmt::format("{} of {} confirmed on {}{}", grouped(rows_ - refuted_), grouped(rows_),
                                             request_.confirm->name(), notes.empty() ? "" : " (" + notes[0] + ")"));
    }
    if (!request_.save.empty()) {
        output.remarks.push_back(fmt::format("saved {} in {}; found none for {}", counted(saved_, "scenario"),
                                             request_.save.string(), counted(unsaved_, "spot")));
    }
    if (json_) {
        JsonObject all;
        all.text("scan", request_.subject == scan::Subject::pedro ? "pedro" : "invisible-walls");
        all.raw("objects", json_strings(objects_)).plain("poses", poses_);
        all.raw("shard", request_.part.is_whole() ? "null" : json_string(request_.part.text()));
        all.raw("confirm", request_.confirm == nullptr ? "null" : json_string(request_.confirm->name()));
        output.text = all.raw("rows", fmt::format("[{}]", fmt::join(json_rows_, ", "))).line();
    }
    return output;
}

}  // namespace lockstep::report
