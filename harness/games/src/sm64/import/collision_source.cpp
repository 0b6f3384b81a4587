// The decompilation's collision.inc.c.
#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>

#include "c_tokens.hpp"
#include "formats/file.hpp"
#include "mesh_import.hpp"
#include "model/error.hpp"
#include "sm64/machine/terrain_layout.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::Mesh;
using port::SurfaceType;
using port::Terrain;

/// In the order of Terrain.
constexpr std::array<std::string_view, 7> terrain_names{
    "TERRAIN_GRASS",  "TERRAIN_STONE", "TERRAIN_SNOW",  "TERRAIN_SAND",
    "TERRAIN_SPOOKY", "TERRAIN_WATER", "TERRAIN_SLIDE",
};

/// The game trusts every count, so one that is wrong is refused rather than mended.
class ArrayReader {
public:
    explicit ArrayReader(CTokens& tokens) : tokens_(tokens) {}

    Mesh read() && {
        for (std::string_view macro = open_macro(); macro != "COL_END"; macro = open_macro()) {
            if (macro == "COL_INIT" || macro == "COL_TRI_STOP") {
                arguments<0>();
            } else if (macro == "COL_VERTEX_INIT") {
                read_vertices();
            } else if (macro == "COL_TRI_INIT") {
                read_triangles();
            } else if (macro == "COL_WATER_BOX_INIT") {
                read_water_boxes();
            } else if (macro == "COL_SPECIAL_INIT" || macro.starts_with("SPECIAL_OBJECT")) {
                skip_arguments();
            } else if (macro == last_item_ && !macro.empty()) {
                tokens_.fail(fmt::format("one {} more than its list's count says", macro));
            } else {
                tokens_.fail(unknown_name("collision macro", macro,
                                          {"COL_INIT", "COL_VERTEX_INIT", "COL_TRI_INIT", "COL_TRI_STOP",
                                           "COL_SPECIAL_INIT", "COL_WATER_BOX_INIT", "COL_END"}));
            }
        }
        return std::move(mesh_);
    }

private:
    std::string_view open_macro() {
        if (tokens_.peek().empty() || tokens_.peek() == "}") {
            tokens_.fail_expecting("COL_END()");
        }
        const std::string_view macro = tokens_.take();
        tokens_.expect("(");
        return macro;
    }

    /// Hexadecimal may fill all 16 bits.
    i16 number() {
        const bool negative = tokens_.take_if("-");
        std::string_view digits = tokens_.peek();
        const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
        const int decimal_or_octal = digits.starts_with('0') ? 8 : 10;
        digits.remove_prefix(hexadecimal ? 2 : 0);
        i64 value = 0;
        const auto [end, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), value, hexadecimal ? 16 : decimal_or_octal);
        value = negative ? -value : value;
        if (error != std::errc{} || end != digits.data() + digits.size() || value < -0x8000 ||
            value > (hexadecimal ? 0xFFFF : 0x7FFF)) {
            tokens_.fail_expecting("a whole number from -32768 to 32767");
        }
        tokens_.take();
        return wrap<i16>(value);
    }

    template <std::size_t Count>
    std::array<i16, Count> arguments() {
        std::array<i16, Count> values{};
        for (i16& value : values) {
            if (&value != values.data()) {
                tokens_.expect(",");
            }
            value = number();
        }
        tokens_.expect(")");
        tokens_.take_if(",");
        return values;
    }

    void skip_arguments() {
        for (int depth = 1; depth > 0;) {
            if (tokens_.peek().empty()) {
                tokens_.fail_expecting("\")\"");
            }
            const std::string_view token = tokens_.take();
            depth += static_cast<int>(token == "(") - static_cast<int>(token == ")");
        }
        tokens_.take_if(",");
    }

    /// Reads the rest of a list's opening macro, which is its count, and then that many items.
    template <std::size_t Width>
    void read_list(std::string_view item, auto add) {
        const int count = arguments<1>()[0];
        for (int i = 0; i < count; ++i) {
            if (tokens_.peek() != item) {
                tokens_.fail_expecting(fmt::format("{} number {} of {}", item, i + 1, count));
            }
            open_macro();
            add(arguments<Width>());
        }
        last_item_ = item;
    }

    void read_vertices() {
        first_vertex_ = mesh_.vertices.size();
        read_list<3>("COL_VERTEX", [&](auto xyz) { mesh_.vertices.push_back({xyz[0], xyz[1], xyz[2]}); });
    }

    void read_water_boxes() {
        mesh_.water_boxes.clear();  // The game keeps only the last list.
        read_list<6>("COL_WATER_BOX", [&](auto box) {
            mesh_.water_boxes.push_back({box[0], box[1], box[2], box[3], box[4], box[5]});
        });
    }

    SurfaceType surface_type() {
        if (tokens_.peek().find_first_of("0123456789") == 0) {
            return SurfaceType{number()};
        }
        const std::string_view name = tokens_.take();
        try {
            return surface_type_named(name);
        } catch (const Error& error) {
            tokens_.fail(error.what());
        }
    }

    void read_triangles() {
        const SurfaceType type = surface_type();
        tokens_.expect(",");
        if (carries_force(type)) {
            read_list<4>("COL_TRI_SPECIAL", [&](auto words) { add_triangle(words, type, words[3]); });
        } else {
            read_list<3>("COL_TRI", [&](auto words) { add_triangle(words, type, 0); });
        }
    }

    void add_triangle(std::span<const i16> indices, SurfaceType type, i16 force) {
        if (mesh_.triangles.size() == port::World::max_triangles) {
            tokens_.fail(fmt::format("past the limit of {} triangles", mesh_.triangles.size()));
        }
        const std::size_t count = mesh_.vertices.size() - first_vertex_;
        port::Triangle triangle{.type = type, .force = force};
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const auto index = static_cast<std::size_t>(indices[corner]);
            if (index >= count) {
                tokens_.fail(
                    fmt::format("there is no vertex {}: the list has {}, counted from 0", indices[corner], count));
            }
            triangle.vertices[corner] = static_cast<u32>(first_vertex_ + index);
        }
        mesh_.triangles.push_back(triangle);
    }

    CTokens& tokens_;
    Mesh mesh_;
    std::size_t first_vertex_ = 0;
    std::string_view last_item_;
};

/// Moves to the start of the next `NAME[] = { COL_INIT`, and returns the name; nothing at the end of the file.
/// A bare list of macros is an array with an empty name.
std::optional<std::string_view> next_array(CTokens& tokens) {
    std::string_view name;
    while (!tokens.peek().empty() && tokens.peek() != "COL_INIT") {
        const std::string_view word = tokens.take();
        name = tokens.peek() == "[" ? word : name;
    }
    return tokens.peek().empty() ? std::nullopt : std::optional(name);
}

void skip_array(CTokens& tokens) {
    while (!tokens.peek().empty() && tokens.take() != "COL_END") {
    }
}

std::vector<std::string_view> array_names(const std::filesystem::path& path, std::string_view text) {
    constexpr std::size_t most_arrays = 4096;
    std::vector<std::string_view> names;
    CTokens tokens(path, text);
    while (const auto name = next_array(tokens)) {
        if (names.empty() || !name->empty()) {  // The game stops at an array's first COL_END.
            names.push_back(*name);
        }
        if (names.size() > most_arrays) {
            tokens.fail(fmt::format("past the limit of {} arrays", most_arrays));
        }
        skip_array(tokens);
    }
    return names;
}

struct Area {
    std::string collision;
    Terrain terrain = Terrain::grass;
};

/// The areas of levels/NAME/script.c, for levels/NAME/areas/N/collision.inc.c.
std::vector<Area> areas_beside(const std::filesystem::path& path) {
    const auto folder = std::filesystem::weakly_canonical(std::filesystem::absolute(path)).parent_path();
    const auto script = folder.parent_path().parent_path() / "script.c";
    if (!std::filesystem::is_regular_file(script)) {
        return {};
    }
    // Its conditionals concern objects, and may test anything.
    std::string text = read_file(script);
    std::erase(text, '#');
    std::vector<Area> areas;
    for (CTokens tokens(script, text); !tokens.peek().empty();) {
        const std::string_view word = tokens.take();
        const auto* terrain = std::ranges::find(terrain_names, word);
        if (word == "AREA") {
            areas.emplace_back();
        } else if (!areas.empty() && word == "TERRAIN" && tokens.take_if("(")) {
            areas.back().collision = tokens.take();
        } else if (!areas.empty() && terrain != terrain_names.end()) {
            areas.back().terrain = static_cast<Terrain>(terrain - terrain_names.begin());
        }
    }
    return areas;
}

std::string_view choose_array(const std::filesystem::path& path, const std::vector<std::string_view>& names,
                              std::string_view wanted, const std::vector<Area>& areas) {
    if (names.empty()) {
        throw Error(fmt::format("{}: no collision data outside comments and conditionals", path.string()));
    }
    if (!wanted.empty() && std::ranges::find(names, wanted) != names.end()) {
        return wanted;
    }
    if (const std::string_view nearest = nearest_name(wanted, names); names.size() > 1 && !nearest.empty()) {
        throw Error(fmt::format("{}: {}", path.string(), unknown_name("array", wanted, names)));
    }
    std::vector<std::string_view> of_areas;
    std::ranges::copy_if(names, std::back_inserter(of_areas), [&](std::string_view name) {
        return std::ranges::find(areas, name, &Area::collision) != areas.end();
    });
    if (names.size() > 1 && of_areas.size() != 1) {
        throw Error(fmt::format("{}: holds {} arrays; choose one with --level: {}", path.string(), names.size(),
                                fmt::join(names, ", ")));
    }
    return of_areas.empty() ? names.front() : of_areas.front();
}

}  // namespace

ImportedMesh read_collision_source(const std::filesystem::path& path, std::string_view text, std::string_view array) {
    const std::vector<Area> areas = areas_beside(path);
    const std::string_view name = choose_array(path, array_names(path, text), array, areas);
    CTokens tokens(path, text);
    while (next_array(tokens) != name) {
        skip_array(tokens);
    }
    ImportedMesh imported{ArrayReader(tokens).read(), name.empty() ? path.filename().string() : std::string(name)};
    if (const auto area = std::ranges::find(areas, name, &Area::collision); area != areas.end()) {
        imported.mesh.terrain = area->terrain;
    } else {
        imported.about += "; no level script gave its terrain type, so it is grass";
    }
    return imported;
}

}  // namespace lockstep::games::sm64
