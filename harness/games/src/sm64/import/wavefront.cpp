// Wavefront .obj meshes.
#include <algorithm>
#include <cmath>
#include <sstream>

#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include "formats/number.hpp"
#include "mesh_import.hpp"
#include "model/error.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::SurfaceType;

constexpr std::size_t most_corners = 255;  // tinyobjloader counts them in a byte.
constexpr i64 most_vertices = 3 * port::World::max_triangles;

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

/// tinyobjloader reads what is no number as 0, drops bad faces, and knows a material only from a library file.
/// So each line is checked first, and it gets only vertices, faces and materials that are numbered by surface type.
class CheckedLines {
public:
    void add(std::string_view line) {
        const std::string_view keyword = take_word(line);
        if (keyword == "v") {
            add_vertex(line);
        } else if (keyword == "f") {
            add_face(line);
        } else if (keyword == "usemtl") {
            use_material(take_word(line));
        }
    }

    std::string mesh_text() const { return "mtllib types\n" + text_; }
    const std::vector<SurfaceType>& types() const { return types_; }

    std::string material_text() const {
        std::string text;
        for (const SurfaceType type : types_) {
            text += fmt::format("newmtl {}\n", static_cast<int>(type));
        }
        return text;
    }

private:
    void add_vertex(std::string_view line) {
        text_ += 'v';
        for (int axis = 0; axis < 3; ++axis) {
            const std::string_view word = take_word(line);
            const double whole = std::round(number_in<double>(word).value_or(NAN));
            if (std::isnan(whole) || whole < -32768 || whole > 32767) {
                throw Error(fmt::format("expected a coordinate from -32768 to 32767, found {}", in_quotes(word)));
            }
            text_ += fmt::format(" {}", static_cast<int>(whole));
        }
        text_ += '\n';
        if (++vertices_ > most_vertices) {
            throw Error(fmt::format("past the limit of {} vertices", most_vertices));
        }
    }

    void add_face(std::string_view line) {
        text_ += 'f';
        std::size_t corners = 0;
        for (std::string_view word = take_word(line); !word.empty(); word = take_word(line), ++corners) {
            if (corners == most_corners) {
                throw Error(fmt::format("past the limit of {} corners a face", most_corners));
            }
            const i64 index = number_in<i64>(word.substr(0, word.find('/'))).value_or(0);
            if (index == 0 || index > vertices_ || index < -vertices_) {
                throw Error(fmt::format("expected one of the {} vertices so far, counted from 1, found {}", vertices_,
                                        in_quotes(word)));
            }
            text_ += fmt::format(" {}", index);
        }
        text_ += '\n';
        if (corners < 3) {
            throw Error(fmt::format("a face has from 3 to {} corners, and this has {}", most_corners, corners));
        }
        triangles_ += corners - 2;
        if (triangles_ > port::World::max_triangles) {
            throw Error(fmt::format("past the limit of {} triangles", port::World::max_triangles));
        }
    }

    /// Blender tells copies of a material apart by a suffix such as ".001".
    void use_material(std::string_view name) {
        const SurfaceType type =
            name.starts_with("SURFACE_") ? surface_type_named(name.substr(0, name.find('.'))) : SurfaceType::plain;
        if (std::ranges::find(types_, type) == types_.end()) {
            types_.push_back(type);
        }
        text_ += fmt::format("usemtl {}\n", static_cast<int>(type));
    }

    std::string text_ = "usemtl 0\n";
    std::vector<SurfaceType> types_{SurfaceType::plain};
    i64 vertices_ = 0;
    std::size_t triangles_ = 0;
};

CheckedLines check(const std::filesystem::path& path, std::string_view text) {
    CheckedLines lines;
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
            lines.add(statement);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: line {}: {}", path.string(), number, error.what()));
        }
        statement.clear();
    }
    return lines;
}

}  // namespace

ImportedMesh read_wavefront(const std::filesystem::path& path, std::string_view text) {
    const CheckedLines lines = check(path, text);
    tinyobj::ObjReader reader;
    if (!reader.ParseFromString(lines.mesh_text(), lines.material_text())) {
        throw Error(fmt::format("{}: {}", path.string(), reader.Error()));
    }

    ImportedMesh imported{.about = path.filename().string()};
    const auto& coordinates = reader.GetAttrib().vertices;
    const auto whole = [&](std::size_t at) { return static_cast<i16>(std::lround(coordinates[at])); };
    for (std::size_t at = 0; at < coordinates.size(); at += 3) {
        imported.mesh.vertices.push_back({whole(at), whole(at + 1), whole(at + 2)});
    }
    for (const tinyobj::shape_t& shape : reader.GetShapes()) {
        const auto corner = [&](std::size_t at) { return static_cast<u32>(shape.mesh.indices[at].vertex_index); };
        for (std::size_t face = 0; face < shape.mesh.material_ids.size(); ++face) {
            imported.mesh.triangles.push_back(
                {{corner(3 * face), corner(3 * face + 1), corner(3 * face + 2)},
                 lines.types().at(static_cast<std::size_t>(shape.mesh.material_ids[face]))});
        }
    }
    if (imported.mesh.triangles.empty()) {
        throw Error(fmt::format("{}: a Wavefront mesh without faces", path.string()));
    }
    return imported;
}

}  // namespace lockstep::games::sm64
