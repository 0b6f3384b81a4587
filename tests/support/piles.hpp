// Mario's worlds in which many floors and ceilings share the same columns, around (512, 512).
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lockstep/sm64/world.hpp"

namespace lockstep::testing {

struct Pile {
    std::string name;
    std::function<void(sm64::Mesh& mesh, int layer)> add_layer;

    sm64::Mesh make(int layers) const {
        sm64::Mesh mesh;
        for (int layer = 0; layer < layers; ++layer) {
            add_layer(mesh, layer);
        }
        return mesh;
    }
};

using PileCorners = std::array<std::array<int, 3>, 3>;

/// To a mesh or an object.
void add_pile_triangle(auto& shape, const PileCorners& corners) {
    const auto first = static_cast<u32>(shape.vertices.size());
    for (const auto& [x, y, z] : corners) {
        shape.vertices.push_back({wrap<i16>(x), wrap<i16>(y), wrap<i16>(z)});
    }
    shape.triangles.push_back({{first, first + 1, first + 2}});
}

/// A floor, and a ceiling 100 above it.
void add_pile_gap(auto& shape, PileCorners corners) {
    add_pile_triangle(shape, corners);
    for (auto& corner : corners) {
        corner[1] += 100;
    }
    add_pile_triangle(shape, {corners[0], corners[2], corners[1]});
}

inline std::vector<Pile> piles() {
    using sm64::Mesh;
    static constexpr auto wide = [](int y, int shift = 0, int tilt = 0) {
        return PileCorners{{{-2000 - shift, y, -2000}, {0, y + tilt, 3000}, {3000, y - tilt, -2000}}};
    };
    const auto in_object = [](Mesh& mesh, int i, float distance) {
        add_pile_gap(mesh.objects.emplace_back(sm64::Object{.collision_distance = distance}), wide(0, i));
    };
    return {
        {"coincident", [](Mesh& mesh, int /*i*/) { add_pile_gap(mesh, wide(0)); }},
        {"shifted", [](Mesh& mesh, int i) { add_pile_gap(mesh, wide(0, i)); }},
        {"tilted", [](Mesh& mesh, int i) { add_pile_gap(mesh, wide(0, 0, i)); }},
        {"stacked", [](Mesh& mesh, int i) { add_pile_gap(mesh, wide(i)); }},
        {"storeys", [](Mesh& mesh, int i) { add_pile_gap(mesh, wide(i / 4 * 300, i)); }},
        {"fan",
         [](Mesh& mesh, int i) {
             add_pile_gap(mesh, {{{490, 0, 490}, {500 + 9 * i, 0, 2000}, {2000, 0, 500 - 9 * i}}});
         }},
        {"walled",
         [](Mesh& mesh, int i) {
             add_pile_gap(mesh, wide(0, i));
             add_pile_triangle(mesh, {{{-2000, -500, 540 + i}, {500, 2000, 540 + i}, {3000, -500, 540 + i}}});
         }},
        {"intangible",
         [](Mesh& mesh, int i) {
             add_pile_gap(mesh, wide(i));
             mesh.triangles[0].type = sm64::SurfaceType::intangible;
         }},
        {"objects", [=](Mesh& mesh, int i) { in_object(mesh, i, 5000); }},
        {"objects_at_reach", [=](Mesh& mesh, int i) { in_object(mesh, i, static_cast<float>(700 + 3 * i)); }},
    };
}

}  // namespace lockstep::testing
