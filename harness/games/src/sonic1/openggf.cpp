#include "sonic1/openggf.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "formats/cell.hpp"
#include "formats/json.hpp"
#include "model/error.hpp"
#include "model/scenario.hpp"

namespace lockstep::games::sonic1::openggf {
namespace {

namespace fs = std::filesystem;

/// Their names for the first of `fields`, and the bits of `status_byte` that are the rest.
constexpr std::array<std::string_view, 8> columns{"x", "x_sub", "y", "y_sub", "x_speed", "y_speed", "g_speed", "angle"};
constexpr std::array status_bits{0, 1, 2, 4, 5, 6};
constexpr int on_object_bit = 3;
constexpr Value control_routine = 2;

fs::path table_in(const fs::path& folder) {
    return folder / (fs::exists(folder / "physics.csv") ? "physics.csv" : "physics.csv.gz");
}

std::string read_level(const fs::path& metadata) {
    const JsonDocument document(metadata);
    const JsonNode root = document.root();
    if (root["game"].text() != "s1") {
        root["game"].fail(
            fmt::format("only traces of Sonic 1 (\"s1\") can be read; found {}", in_quotes(root["game"].text())));
    }
    const auto zone = root.find("zone");
    const auto act = root.find("act");
    if (!zone || !act) {
        return {};
    }
    // The recorder names an act by the slot that the game keeps it in, and the last two are not in their own.
    const std::string level = fmt::format("{}{}", column_name(zone->text()), act->integer());
    if (level == "lz4") {
        return "sbz3";
    }
    return level == "sbz3" || level.starts_with("fz") ? "fz" : level;
}

class Table {
public:
    Table(const fs::path& path, const Fields& types) : table_(path), numbers_(table_, "") {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            state_.emplace_back(place_of(columns[i]), &types.at(fields[i]));
        }
    }

    std::vector<Row> read() {
        std::vector<Row> rows;
        while (table_.next(cells_)) {
            if (rows.size() > most_frames) {
                table_.fail(fmt::format("this goes past the limit of {} frames a scenario", most_frames));
            }
            rows.push_back(row(rows.empty()));
        }
        if (rows.empty()) {
            table_.fail("no rows follow the header");
        }
        // Some recorders read the counter from an address at which it never moves.
        if (std::all_of(rows.begin() + 1, rows.end(), [](const Row& row) { return row.lag.value_or(true); })) {
            std::ranges::for_each(rows, [](Row& row) { row.lag.reset(); });
        }
        return rows;
    }

private:
    /// The widest layout has a second character, and so a prefix.
    std::size_t place_of(std::string_view column) const {
        for (const char* prefix : {"", "player_"}) {
            if (const auto place = table_.find(fmt::format("{}{}", prefix, column))) {
                return *place;
            }
        }
        table_.fail(fmt::format("an OpenGGF trace has the column \"{}\", and this has none", column));
    }

    Value at(std::size_t place, const Field* field = nullptr) const {
        const std::string& column = table_.header()[place];
        const Number number = numbers_.read(cells_[place], column, field, Radix::hex);
        const Range range = range_of(field == nullptr ? Type::u32 : field->type);
        if (!number.other.empty() || !range.contains(number.value)) {
            table_.fail(fmt::format("{}: expected hex from 0 to {:X}, found {}", column, range.high - range.low,
                                    in_quotes(cells_[place])));
        }
        return number.value;
    }

    Row row(bool first) {
        const Value previous = std::exchange(frame_number_, at(frame_));
        if (!first && frame_number_ != previous + 1) {
            table_.fail(fmt::format("expected frame {:04X}, found {}; a row is missing or out of order", previous + 1,
                                    in_quotes(cells_[frame_])));
        }
        const Value status = at(status_);
        Row row{.input = static_cast<std::uint32_t>(at(input_)) & (2 * jump_bit - 1),
                .outside_model = ((status >> on_object_bit) & 1) != 0 || at(routine_) != control_routine};
        auto* value = row.values.begin();
        for (const auto& [place, field] : state_) {
            *value++ = static_cast<std::int32_t>(at(place, field));
        }
        for (const int bit : status_bits) {
            *value++ = static_cast<std::int32_t>((status >> bit) & 1);
        }
        if (counter_) {
            const Value before = std::exchange(count_, at(*counter_));
            row.lag = !first && count_ == before;
            row.level_frames = static_cast<std::uint16_t>(count_);
        }
        if (vblanks_) {
            row.vblank_count = static_cast<std::uint16_t>(at(*vblanks_));
        }
        return row;
    }

    CsvReader table_;
    CellReader numbers_;
    std::size_t frame_ = place_of(frame_column);
    std::size_t input_ = place_of("input");
    std::size_t status_ = place_of("status_byte");
    std::size_t routine_ = place_of("routine");
    std::optional<std::size_t> counter_ = table_.find("gameplay_frame_counter");
    std::optional<std::size_t> vblanks_ = table_.find("vblank_counter");
    std::vector<std::pair<std::size_t, const Field*>> state_;
    std::vector<std::string> cells_;
    Value frame_number_ = 0;
    Value count_ = 0;
};

}  // namespace

std::optional<fs::path> find_folder(const fs::path& path) {
    const fs::path name = path.filename();
    const bool member = name == "metadata.json" || name == "physics.csv" || name == "physics.csv.gz";
    const fs::path folder = member ? path.parent_path() : path;
    return fs::exists(folder / "metadata.json") && fs::exists(table_in(folder)) ? std::optional(folder) : std::nullopt;
}

Recording read(const fs::path& folder, const Fields& types) {
    Recording recording{read_level(folder / "metadata.json"), table_in(folder)};
    recording.rows = Table(recording.table, types).read();
    return recording;
}

}  // namespace lockstep::games::sonic1::openggf
