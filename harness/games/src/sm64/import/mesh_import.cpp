#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include "drawn_mesh.hpp"
#include "formats/file.hpp"
#include "model/error.hpp"
#include "sm64/game.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr double mario_width = 100;
constexpr std::string_view scale_advice = "Give the scale with --scale: a mesh from Blender usually needs 100";

bool has_line_starting(std::string_view text, std::string_view word) {
    for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        if (at == 0 || text[at - 1] == '\n' || text[at - 1] == '\r') {
            return true;
        }
    }
    return false;
}

bool is_one_of(const std::filesystem::path& extension, std::initializer_list<std::string_view> known) {
    return std::ranges::find(known, extension.string()) != known.end();
}

std::optional<DrawnMesh> read(const std::filesystem::path& path, std::string_view text, const MeshOptions& options) {
    if (text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
    if (text.find('\0') != std::string_view::npos) {
        return std::nullopt;
    }
    const bool is_obj = is_one_of(path.extension(), {".obj", ".OBJ"});
    if (!is_obj && (has("COL_INIT") || has("TERRAIN_LOAD_VERTICES") || has("const Collision "))) {
        if (is_one_of(path.extension(), {".js", ".mjs", ".ts"})) {
            throw Error(path.string() + ": collision source is read only as C, and not as JavaScript or TypeScript");
        }
        return read_collision_source(path, text, options);
    }
    if (!is_obj && !has_line_starting(text, "v ") && !has_line_starting(text, "v\t")) {
        return std::nullopt;
    }
    if (!options.level.empty()) {
        throw Error(path.string() + ": --level does not apply to an .obj file, which is one mesh");
    }
    return read_wavefront(path, text, options);
}

/// What rounding does to the triangles that were drawn with an area.
struct Rounding {
    std::size_t drawn = 0;
    std::size_t lost = 0;    ///< Flattened, or turned over.
    std::size_t coarse = 0;  ///< Moved by much of their own size.
    std::size_t small = 0;   ///< Narrower than half of Mario.
    bool moves = false;
    double extent = 0;  ///< Along the longest axis.
};

/// Gives the mesh its vertices, and takes out the triangles that rounding ruins.
Rounding round_mesh(DrawnMesh& drawn) {
    constexpr double negligible = 1e-6;
    constexpr double coarse_share = 0.02;
    for (const Point& point : drawn.points) {
        const auto [x, y, z] = rounded(point);
        drawn.mesh.vertices.push_back({static_cast<i16>(x), static_cast<i16>(y), static_cast<i16>(z)});
    }
    Rounding rounding;
    Point low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    Point high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    std::vector<port::Triangle> kept;
    for (const port::Triangle& triangle : drawn.mesh.triangles) {
        const Point& a = drawn.points[triangle.vertices[0]];
        const Point& b = drawn.points[triangle.vertices[1]];
        const Point& c = drawn.points[triangle.vertices[2]];
        const Point normal = normal_of(a, b, c);
        const Point whole_normal = normal_of(rounded(a), rounded(b), rounded(c));
        if (length_of(normal) < negligible * negligible) {
            drawn.losses.add("some triangles are drawn without area, and are not solid", "triangle");
            if (whole_normal == Point{}) {  // The game drops it, and the later ones keep their numbers.
                kept.push_back(triangle);
            }
            continue;
        }
        double moved = 0;
        for (const Point& corner : {a, b, c}) {
            moved = std::max(moved, length_of(from_to(corner, rounded(corner))));
            std::ranges::transform(low, corner, low.begin(), std::ranges::min);
            std::ranges::transform(high, corner, high.begin(), std::ranges::max);
        }
        ++rounding.drawn;
        rounding.moves = rounding.moves || moved > negligible;
        const double size = std::max(length_of(from_to(a, b)), length_of(from_to(a, c)));
        rounding.coarse += moved > coarse_share * size ? 1 : 0;
        rounding.small += size < mario_width / 2 ? 1 : 0;
        if (dot(normal, whole_normal) > 0) {
            kept.push_back(triangle);
        } else {
            ++rounding.lost;
        }
    }
    drawn.mesh.triangles = std::move(kept);
    rounding.extent = std::ranges::max(from_to(low, high));
    return rounding;
}

/// Throws std::invalid_argument for a mesh that cannot be at the game's scale, and warns of one that may not be.
void judge_scale(const Rounding& rounding, const MeshOptions& options, DrawnMesh& drawn) {
    if (rounding.drawn == 0) {
        throw std::invalid_argument("no solid triangle has any area");
    }
    const bool is_vouched_for = drawn.in_game_units || (options.scale == 1 && !rounding.moves);
    if (rounding.extent < mario_height && !is_vouched_for) {
        const std::string cause =
            fmt::format("the mesh is only {:g} unit{} across, and Mario is {} units tall. {}", rounding.extent,
                        rounding.extent == 1 ? "" : "s", mario_height, scale_advice);
        if (rounding.moves || rounding.extent < mario_width) {
            throw std::invalid_argument(cause);
        }
        drawn.warnings.push_back(cause);
    }
    // One large face, such as a death plane, says nothing of the rest.
    if (!options.scale && !drawn.in_game_units && rounding.moves && 2 * rounding.small > rounding.drawn) {
        throw std::invalid_argument(
            fmt::format("{} of the {} triangles are far smaller than Mario, who is {} units tall. {}", rounding.small,
                        rounding.drawn, mario_height, scale_advice));
    }
    const auto ruins = [&](std::string_view verb, std::size_t count) {
        return fmt::format("rounding to whole units {} {} of the {} triangles", verb, count, rounding.drawn);
    };
    if (2 * rounding.lost > rounding.drawn) {
        throw std::invalid_argument(fmt::format("{}. {}", ruins("collapses", rounding.lost), scale_advice));
    }
    if (rounding.lost > 0) {
        drawn.warnings.push_back(ruins("collapses", rounding.lost) +
                                 "; with no area left, or turned over, they are lost. Check the --scale");
    }
    if (2 * rounding.coarse > rounding.drawn) {
        drawn.warnings.push_back(fmt::format("{}. {}", ruins("distorts", rounding.coarse), scale_advice));
    }
}

}  // namespace

void Losses::add(std::string_view cause, std::string_view noun, std::size_t count) {
    if (count > 0) {
        counts_[{std::string(cause), std::string(noun)}] += count;
    }
}

std::vector<std::string> Losses::lines() const {
    constexpr std::size_t most_shown = 20;
    std::vector<std::string> lines;
    for (const auto& [loss, count] : counts_) {
        if (lines.size() == most_shown) {
            lines.push_back(fmt::format("and {} more such warnings", counts_.size() - most_shown));
            break;
        }
        lines.push_back(fmt::format("{} ({} {}{})", loss.first, count, loss.second, count == 1 ? "" : "s"));
    }
    return lines;
}

double scaled(double coordinate, const MeshOptions& options) {
    const double product = coordinate * options.scale.value_or(1);
    if (product > -32768.5 && product < 32767.5) {
        return product;
    }
    throw Error(fmt::format("expected a coordinate from -32768 to 32767, found {:g}{}", product,
                            options.scale ? fmt::format(", which is {:g} times the --scale", coordinate)
                                          : "; --scale can shrink the mesh"));
}

std::optional<MeshImport> import_mesh(const std::filesystem::path& path, std::string_view text,
                                      const MeshOptions& options) {
    std::optional<DrawnMesh> drawn = read(path, text, options);
    if (!drawn) {
        return std::nullopt;
    }
    try {
        judge_scale(round_mesh(*drawn), options, *drawn);
        drawn->points = std::vector<Point>();  // The world needs the room.
        MeshImport imported{World::of(port::World(std::move(drawn->mesh)))};
        imported.world.about = std::move(drawn->about);
        for (const auto& warnings : {drawn->warnings, drawn->losses.lines()}) {
            for (const std::string& warning : warnings) {
                imported.warnings.push_back(fmt::format("{}: {}", path.string(), warning));
            }
        }
        return imported;
    } catch (const std::invalid_argument& error) {
        throw Error(fmt::format("{}: {}", path.string(), error.what()));
    }
}

std::vector<std::string> out_of_bounds(const World& world) {
    constexpr int boundary = port::World::boundary;
    const auto surfaces = world.as<port::World>().surfaces();
    std::size_t beyond = 0;
    std::size_t wholly = 0;
    for (const port::Surface& surface : surfaces) {
        const auto& [a, b, c] = surface.vertices;
        const auto [west, east] = std::minmax<int>({a.x, b.x, c.x});
        const auto [north, south] = std::minmax<int>({a.z, b.z, c.z});
        if (std::max({-west, east, -north, south}) > boundary) {
            ++beyond;
            wholly += std::max({west, -east, north, -south}) >= boundary ? 1U : 0U;
        }
    }
    if (beyond == 0) {
        return {};
    }
    return {fmt::format("{} of the {} triangles reach beyond {} in x or z, where the released game finds no surface{}",
                        beyond, surfaces.size(), boundary,
                        wholly == 0 ? "" : fmt::format("; {} of them lie wholly outside", wholly))};
}

}  // namespace lockstep::games::sm64
