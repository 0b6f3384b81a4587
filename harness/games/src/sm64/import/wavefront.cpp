// Wavefront .obj meshes. tinyobjloader will not do: without a word it reads `v 1,5 2,5 3,5` as 1 2 3, and a damaged or
// missing coordinate as 0.
#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/format.h>

#include "drawn_mesh.hpp"
#include "formats/number.hpp"
#include "model/error.hpp"
#include "sm64/machine/terrain_layout.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::SurfaceType;

constexpr std::size_t most_corners = 255;
constexpr std::size_t most_materials = 10'000;
constexpr std::size_t most_vertices = 3 * port::World::max_triangles;

/// Statements that only choose looks, or name a part.
constexpr std::array<std::string_view, 17> without_shape{
    "",    "vt",     "vn",     "vp",    "o",        "g",        "s",          "mg",       "mtllib",
    "lod", "maplib", "usemap", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"};

std::string_view take_word(std::string_view& line) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    line.remove_prefix(word.size());
    return word;
}

template <class Number>
std::optional<Number> number_in(std::string_view word) {
    return parse_all<Number>(word.substr(word.starts_with('+') ? 1 : 0));
}

/// `Surface burning.001` is `SURFACE_BURNING`. Editors number the copies of a material, and Fast64 adds `_f3d`.
std::string as_c_name(std::string_view material) {
    std::string name;
    for (const char each : material) {
        const auto letter = static_cast<unsigned char>(each);
        name += std::isalnum(letter) != 0 ? static_cast<char>(std::toupper(letter)) : '_';
    }
    for (std::size_t cut = name.rfind('_'); cut != std::string::npos && !surface_type_named(name);
         cut = name.rfind('_')) {
        const std::string_view suffix = std::string_view(name).substr(cut + 1);
        if (suffix != "F3D" && suffix.find_first_not_of("0123456789") != std::string_view::npos) {
            break;
        }
        name.resize(cut);
    }
    return name;
}

struct MaterialUse {
    std::optional<SurfaceType> type = SurfaceType::plain;  ///< Nothing if it is not solid.
    std::string loss;
};

MaterialUse material_named(std::string_view given) {
    const std::string stem = as_c_name(given.substr(0, given.find('.')));
    const std::string name = stem.starts_with(surface_prefix) ? stem : as_c_name(given);
    const std::string subject = "the material " + in_quotes(given);
    if (is_water_surface(name)) {
        return {std::nullopt, subject + " is left out: it is not solid, and the model has only water boxes"};
    }
    if (const auto type = surface_type_named(name)) {
        return {type, !is_retail(*type)      ? subject + " is no type of the released game, so it acts as plain"
                      : carries_force(*type) ? subject + " needs a force, which an .obj cannot give, so that is 0"
                                             : ""};
    }
    if (given.starts_with(surface_prefix)) {
        throw Error(unknown_surface(name.starts_with(surface_prefix) ? name : given));
    }
    if (name.find(surface_prefix) != std::string::npos) {
        return {.loss = subject + " is no surface type, and is taken as plain"};
    }
    const std::string meant = std::string(surface_prefix) + name;
    if (surface_type_named(meant).value_or(SurfaceType::plain) != SurfaceType::plain) {
        return {.loss = fmt::format("{} is taken as plain; name it {} to give it that type", subject, meant)};
    }
    return {};
}

class Statements {
public:
    explicit Statements(const MeshOptions& options) : options_(options) {}

    void add(std::string_view line) {
        const std::string_view keyword = take_word(line);
        if (keyword == "v") {
            add_vertex(line);
        } else if (keyword == "f" || keyword == "fo") {
            add_face(line);
        } else if (keyword == "usemtl") {
            use_material(line);
        } else if (std::ranges::find(without_shape, keyword) == without_shape.end()) {
            drawn.losses.add(fmt::format("only faces are solid, so {} is left out", in_quotes(keyword)), "line");
        }
    }

    DrawnMesh drawn;

private:
    void add_vertex(std::string_view line) {
        if (drawn.points.size() == most_vertices) {
            throw Error(fmt::format("past the limit of {} vertices", most_vertices));
        }
        for (double& coordinate : drawn.points.emplace_back()) {
            const std::string_view word = take_word(line);
            const double value = number_in<double>(word).value_or(NAN);
            if (!std::isfinite(value)) {
                throw Error("expected a coordinate, found " + in_quotes(word));
            }
            coordinate = scaled(value, options_);
        }
    }

    u32 vertex_in(std::string_view word) const {
        const i64 known = std::ssize(drawn.points);
        const i64 index = number_in<i64>(word.substr(0, word.find('/'))).value_or(0);
        if (index == 0 || index > known || index < -known) {
            throw Error(fmt::format("expected one of the {} vertices so far, counted from 1, found {}", known,
                                    in_quotes(word)));
        }
        return static_cast<u32>(index < 0 ? known + index : index - 1);
    }

    void add_face(std::string_view line) {
        std::vector<u32> vertices;
        std::vector<Point> face;
        for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
            if (face.size() == most_corners) {
                throw Error(fmt::format("past the limit of {} corners a face", most_corners));
            }
            face.push_back(drawn.points[vertices.emplace_back(vertex_in(word))]);
        }
        if (face.size() < 3) {
            throw Error(fmt::format("a face has from 3 to {} corners, and this has {}", most_corners, face.size()));
        }
        if ((triangles_ += face.size() - 2) > port::World::max_triangles) {
            throw Error(fmt::format("past the limit of {} triangles", port::World::max_triangles));
        }
        if (!material_.loss.empty()) {
            drawn.losses.add(material_.loss, "face");
        }
        if (const auto type = material_.type) {
            for (const auto& [a, b, c] : triangulate(face)) {
                drawn.mesh.triangles.push_back({{vertices[a], vertices[b], vertices[c]}, *type});
            }
        }
    }

    void use_material(std::string_view line) {
        line.remove_prefix(std::min(line.find_first_not_of(" \t\""), line.size()));
        const std::string_view name = line.substr(0, line.find_last_not_of(" \t\"") + 1);
        auto found = materials_.find(name);
        if (found == materials_.end()) {
            if (materials_.size() == most_materials) {
                throw Error(fmt::format("past the limit of {} materials", most_materials));
            }
            found = materials_.emplace(name, material_named(name)).first;
        }
        material_ = found->second;
    }

    const MeshOptions& options_;
    std::map<std::string, MaterialUse, std::less<>> materials_;
    MaterialUse material_;
    std::size_t triangles_ = 0;
};

}  // namespace

DrawnMesh read_wavefront(const std::filesystem::path& path, std::string_view text, const MeshOptions& options) {
    Statements statements(options);
    std::string statement;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
        statement += line.substr(0, line.find('#'));
        if (statement.ends_with('\\') && !text.empty()) {
            statement.back() = ' ';
            continue;
        }
        try {
            statements.add(statement);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: line {}: {}", path.string(), number, error.what()));
        }
        statement.clear();
    }
    if (statements.drawn.mesh.triangles.empty()) {
        throw Error(fmt::format("{}: a Wavefront mesh without faces", path.string()));
    }
    statements.drawn.about = path.filename().string();
    return std::move(statements.drawn);
}

}  // namespace lockstep::games::sm64
