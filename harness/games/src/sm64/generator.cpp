#include <algorithm>
#include <array>
#include <string>

#include "machine/terrain_layout.hpp"
#include "sm64/game.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::Angle;
using port::Mesh;
using port::SurfaceType;
using port::Vertex;

constexpr auto floor_types = std::to_array<i16>({
    0x01, 0x04, 0x09, 0x0A, 0x0E, 0x12, 0x13, 0x14, 0x15, 0x21, 0x22, 0x23, 0x24, 0x25, 0x26, 0x27, 0x29,
    0x2A, 0x2C, 0x2D, 0x2E, 0x30, 0x32, 0x35, 0x36, 0x37, 0x38, 0x72, 0x73, 0x74, 0x75, 0x78, 0x79, 0x7A,
});

/// Rises over a run of 400: either side of each slope at which some class of floor turns slippery or steep.
constexpr std::array rises{20, 34, 36, 70, 72, 106, 108, 145, 147, 230, 232, 312, 314, 400, 690, 1300, 2300};

struct Material {
    SurfaceType type = SurfaceType::plain;
    i16 force = 0;
    bool dynamic = false;
};

/// A place and a heading, from which a shape is measured.
struct Frame {
    int x;
    int y;
    int z;
    Angle yaw;

    Vertex at(int across, int up, int along) const {
        const auto turned = [](int a, port::Float by) { return (by * static_cast<float>(a)).truncated(); };
        return {wrap<i16>(x + turned(across, cosine(yaw)) + turned(along, sine(yaw))), wrap<i16>(y + up),
                wrap<i16>(z + turned(along, cosine(yaw)) - turned(across, sine(yaw)))};
    }
};

class Yard {
public:
    explicit Yard(Random& random) : random_(random) {
        const auto coordinate = [&] { return random.pick({0, 0, random.between(-6000, 6000), -7000, 7000}); };
        centre_.x = coordinate();
        centre_.z = coordinate();
        centre_.y = random.pick({0, 0, 0, random.between(-6000, 6000), -1600, -4400, 300});
        mesh_.terrain = random.between<port::Terrain>(0, 6);
    }

    Mesh build() && {
        ground();
        for (const SurfaceType type :
             {SurfaceType::vertical_wind, SurfaceType::horizontal_wind, SurfaceType::camera_only}) {
            const Frame frame = somewhere();
            const int up = random_.between(1, 40);
            sheet(frame, 200, up, material(type), true);
        }
        for (const Shape shape : shapes()) {
            for (int count = random_.between(1, 2); count > 0; --count) {
                (this->*shape)();
            }
        }
        extremes();
        pools();
        if (random_.one_in(2)) {
            shuffle();
        }
        if (!random_.one_in(4)) {
            cogs();
            for (int count = random_.between(1, 3); count > 0; --count) {
                loose_object();
            }
        }
        return std::move(mesh_);
    }

private:
    using Shape = void (Yard::*)();

    static constexpr int half_width = 1500;

    static std::array<Shape, 7> shapes() {
        return {&Yard::block,  &Yard::block,        &Yard::ramp,  &Yard::low_roof,
                &Yard::fences, &Yard::false_floors, &Yard::shards};
    }

    Frame somewhere() {
        return {centre_.x + random_.between(-reach_, reach_), centre_.y, centre_.z + random_.between(-reach_, reach_),
                Angle(random_.one_in(2) ? random_.between(0, 7) * 0x2000 : random_.between(0, 0xFFFF))};
    }

    Material material(SurfaceType type) {
        const int speed_class = random_.between(0, 3);
        const int force =
            speed_class * 256 + (random_.one_in(2) ? random_.between(0, 3) * 64 : random_.between(0, 255));
        return {type, wrap<i16>(carries_force(type) ? force : 0)};
    }

    Material any_floor() {
        return material(random_.one_in(2) ? SurfaceType::plain : SurfaceType{random_.pick(floor_types)});
    }

    Material any_wall() {
        return random_.one_in(3)
                   ? Material{random_.pick({SurfaceType::lava, SurfaceType::vanish_cap_wall, SurfaceType::camera_only})}
                   : Material{};
    }

    Material any_ceiling() {
        return {random_.pick({SurfaceType::plain, SurfaceType::plain, SurfaceType::hangable, SurfaceType::hangable,
                              SurfaceType::camera_only}),
                0, random_.one_in(8)};
    }

    /// Which corner comes first decides a floor's place in its lists, so that varies too.
    void triangle(std::array<Vertex, 3> corners, Material made_of) {
        std::rotate(corners.begin(), corners.begin() + random_.between(0, 2), corners.end());
        const auto first = static_cast<u32>(mesh_.vertices.size());
        mesh_.vertices.insert(mesh_.vertices.end(), corners.begin(), corners.end());
        mesh_.triangles.push_back({{first, first + 1, first + 2}, made_of.type, made_of.force, made_of.dynamic});
    }

    /// The corners run anticlockwise, seen from the front.
    void quad(Vertex a, Vertex b, Vertex c, Vertex d, Material made_of) {
        triangle({a, b, c}, made_of);
        triangle({a, c, d}, made_of);
    }

    void sheet(const Frame& f, int half, int up, Material made_of, bool facing_up, int rise = 0) {
        const int side = facing_up ? half : -half;
        quad(f.at(-side, up, -half), f.at(-side, up + rise, half), f.at(side, up + rise, half), f.at(side, up, -half),
             made_of);
    }

    /// Faces backward along the frame.
    void wall(const Frame& f, int half, int along, int bottom, int top, int lean = 0) {
        quad(f.at(-half, bottom, along), f.at(-half, top, along + lean), f.at(half, top, along + lean),
             f.at(half, bottom, along), any_wall());
    }

    void ground() {
        const int tile = half_width * 2 / 3;
        for (int i = 0; i < 9; ++i) {
            if (i == 4 || !random_.one_in(12)) {
                const Frame frame{centre_.x + (i % 3 - 1) * tile, centre_.y, centre_.z + (i / 3 - 1) * tile, {}};
                sheet(frame, tile / 2, 0, i == 4 ? Material{} : any_floor(), true);
            }
        }
        if (random_.one_in(2)) {
            const Material pit = material(random_.pick({SurfaceType::death_plane, SurfaceType::vertical_wind, {}}));
            sheet(centre_, half_width + 800, -random_.between(200, 3000), pit, true);
        }
    }

    void block() {
        Frame frame = somewhere();
        const int half = random_.between(60, 300);
        const int bottom = random_.one_in(4) ? random_.between(100, 400) : 0;
        const int top = bottom + random_.pick({30, 78, 101, 160, 238, random_.between(100, 900)});
        const int tilt = random_.one_in(3) ? random_.between(-20, 20) : 0;
        sheet(frame, half, top, any_floor(), true, tilt);
        if (bottom != 0) {
            sheet(frame, half, bottom, any_ceiling(), false);
        }
        for (int side = 0; side < 4; ++side, frame.yaw += port::quarter_turn) {
            wall(frame, half, -half, bottom, top);
        }
    }

    void ramp() {
        const Frame frame = somewhere();
        const int rise = random_.pick(rises);
        sheet(frame, 200, 0, any_floor(), true, rise);
        if (random_.one_in(2)) {
            const int up = random_.between(150, 400);
            const int tilt = rise * random_.between(-1, 1) / 2;
            sheet(frame, 200, up, any_ceiling(), false, tilt);
        }
    }

    /// With 160 or less under it, a pedro spot.
    void low_roof() {
        const Frame frame = somewhere();
        const int half = random_.between(80, 400);
        const int floor = random_.pick({0, random_.between(1, 400)});
        if (floor != 0) {
            sheet(frame, half, floor, any_floor(), true);
        }
        const int gap = random_.pick({2, 100, 150, 159, 160, 161, 200, 300, random_.between(0, 500)});
        sheet(frame, half, floor + gap, any_ceiling(), false);
    }

    /// More walls at once than a query remembers. A lean of 1 in 100 is where a wall becomes a floor or a ceiling.
    void fences() {
        Frame frame = somewhere();
        for (int count = random_.between(2, 6); count > 0; --count) {
            const int top = random_.pick({100, 400, 400});
            const int lean = random_.one_in(3) ? random_.between(-5, 5) : 0;
            wall(frame, 250, random_.between(-20, 20), 0, top, lean);
            frame.yaw += Angle(random_.pick({0, 0, 0x8000, random_.between(-0x1000, 0x1000)}));
        }
    }

    void false_floors() {
        Frame frame = somewhere();
        frame.x += random_.pick({0, 0, 2 * half_width});
        const int up = random_.pick({121, 122, 123, random_.between(0, 400)});
        sheet(frame, 250, up, {SurfaceType::intangible}, true);
    }

    void shards() {
        const Frame frame = somewhere();
        for (int count = 0; count < 3; ++count) {
            std::array<Vertex, 3> corners;
            for (Vertex& corner : corners) {
                const std::array offset{random_.between(-400, 400), random_.between(0, 500),
                                        random_.between(-400, 400)};
                corner = frame.at(offset[0], offset[1], offset[2]);
            }
            if (random_.one_in(8)) {
                corners[2] = corners[0];
            }
            triangle(corners, any_floor());
        }
    }

    /// Surfaces at the heights that mean "none", and a triangle so large that its arithmetic wraps.
    void extremes() {
        Frame frame = somewhere();
        frame.y = 0;
        frame.x += random_.pick({0, 2 * half_width, -2 * half_width});
        sheet(frame, 200, -11000 + random_.between(-40, 10), {}, true, 20);
        sheet(frame, 200, 19800, {}, true);
        sheet(frame, 200, 20000 + random_.between(-20, 20), {}, false, 20);
        if (random_.one_in(4)) {
            std::array<Vertex, 3> corners;
            for (Vertex& corner : corners) {
                corner = {random_.between<i16>(-32768, 32767), random_.between<i16>(-32768, 32767),
                          random_.between<i16>(-32768, 32767)};
            }
            triangle(corners, {});
        }
    }

    void pools() {
        for (int count = random_.pick({0, 0, 1, 2}); count > 0; --count) {
            const Frame frame = somewhere();
            const int half = random_.between(100, 500);
            mesh_.water_boxes.push_back({random_.pick<i16>({0, 49, 50, 51, 60}), wrap<i16>(frame.x - half),
                                         wrap<i16>(frame.z - half), wrap<i16>(frame.x + half),
                                         wrap<i16>(frame.z + half), wrap<i16>(frame.y + random_.between(-50, 300))});
        }
    }

    /// Makes an object of what `draw` puts about the origin of an empty yard.
    template <class Draw>
    void add_object(const port::Pose& pose, Draw draw) {
        Yard bench(random_);
        bench.centre_ = {};
        bench.reach_ = 100;
        draw(bench);
        for (port::Triangle& each : bench.mesh_.triangles) {
            each.dynamic = false;
        }
        // The least are within a cog's radius, and the greatest is beyond a parallel universe.
        constexpr std::array<float, 7> distances{200, 250.5F, 300, 400, 1000, 1000, 100'000};
        const float distance =
            distances[(as_unsigned(pose.yaw.units) + bench.mesh_.triangles.size()) % distances.size()];
        mesh_.objects.push_back({"object" + std::to_string(mesh_.objects.size()), pose, std::move(bench.mesh_.vertices),
                                 std::move(bench.mesh_.triangles), distance});
    }

    /// Half of them at whole coordinates, where a sum that rounds the wrong way is truncated to another.
    port::Pose upright_at(const Frame& f) {
        const bool whole = random_.one_in(2);
        const auto near = [&](int coordinate) {
            return port::Float::from_integer(coordinate * 8 + (whole ? 0 : random_.between(-7, 7))) / 8.0F;
        };
        return {.position = {near(f.x), near(f.y), near(f.z)}, .yaw = f.yaw};
    }

    /// A prism whose top is at the origin.
    void cog(int sides, int radius, int depth) {
        const Material top = any_floor();
        const Material bottom = any_ceiling();
        const auto rim = [&](int side, int up) {
            return Frame{0, 0, 0, Angle(side % sides * 0x10000 / sides)}.at(0, up, radius);
        };
        for (int side = 0; side < sides; ++side) {
            quad(rim(side, 0), rim(side, -depth), rim(side + 1, -depth), rim(side + 1, 0), any_wall());
            if (side != 0 && side != sides - 1) {
                triangle({rim(0, 0), rim(side, 0), rim(side + 1, 0)}, top);
                triangle({rim(0, -depth), rim(side + 1, -depth), rim(side, -depth)}, bottom);
            }
        }
    }

    /// One overhangs the other, with a gap about as low as squishes him or makes a pedro spot.
    void cogs() {
        Frame frame = somewhere();
        const int depth = random_.between(40, 200);
        frame.y += random_.pick({0, depth, random_.between(-60, 400)});
        for (int count = 0; count < 2; ++count) {
            const int sides = random_.between(3, 5);
            add_object(upright_at(frame), [&](Yard& bench) { bench.cog(sides, 280, depth); });
            frame.x += random_.between(-300, 300);
            frame.y += depth + random_.pick({150, 151, 160, 161, random_.between(0, 300)});
            frame.yaw += Angle(random_.between(0, 0xFFFF));
        }
    }

    /// Any shape, in any pose. It is often put at one of the level's corners, so that both sets of lists answer.
    void loose_object() {
        Frame frame = somewhere();
        if (const Vertex corner = random_.pick(mesh_.vertices); random_.one_in(2)) {
            frame = {corner.x, random_.pick<int>({centre_.y, corner.y}), corner.z, frame.yaw};
        }
        frame.x += random_.one_in(8) ? 65536 : 0;  // Vertices wrap, so it comes back.
        port::Pose pose = upright_at(frame);
        const auto tilt = [&] {
            return Angle(random_.pick({0, 0, 0x4000, random_.between(-0x400, 0x400), random_.between(0, 0xFFFF)}));
        };
        pose.pitch = tilt();
        pose.roll = tilt();
        if (random_.one_in(2)) {
            const auto factor = [&] {
                return port::Float::from_integer(random_.pick(
                           {10, -10, 0, random_.between(3, 20), random_.between(3, 20), random_.between(3, 20)})) /
                       10.0F;
            };
            pose.scale = {factor(), factor(), factor()};
        }
        add_object(pose, [&](Yard& bench) { (bench.*random_.pick(shapes()))(); });
    }

    void shuffle() {
        for (std::size_t left = mesh_.triangles.size(); left > 1; --left) {
            std::swap(mesh_.triangles[left - 1], mesh_.triangles[random_.below(left)]);
        }
    }

    Random& random_;
    Frame centre_{};
    int reach_ = half_width - 200;  ///< How far from the centre a shape may stand.
    Mesh mesh_;
};

}  // namespace

Mesh generate_mesh(Random& random) {
    return Yard(random).build();
}

}  // namespace lockstep::games::sm64
