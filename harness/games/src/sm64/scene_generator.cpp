// Makes up a scene for a generated yard: what Mario can touch, ride, swim in and be told.
#include <algorithm>
#include <array>

#include "sm64/game.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::Breed;
using port::Interaction;
using port::Subtype;

struct Casting {
    Interaction interaction;
    Breed breed = Breed::other;
    port::Bits<Subtype> subtypes;
};

/// Some actions cannot be played without one of these.
constexpr auto props = std::to_array<Casting>({
    {Interaction::pole},
    {Interaction::pole, Breed::giant_pole},
    {Interaction::grabbable},
    {Interaction::grabbable, Breed::other, port::Bits<Subtype>::of(Subtype::grabs_mario)},
    {Interaction::grabbable, Breed::bowser},
    {Interaction::grabbable, Breed::crazy_box},
    {Interaction::grabbable, Breed::water_shell},
    {Interaction::koopa_shell},
    {Interaction::hoot},
    {Interaction::cannon_base},
    {Interaction::tornado},
    {Interaction::whirlpool},
});

/// Floors that warp, and some that only sound different or time a slide.
constexpr auto rare_floors =
    std::to_array<i16>({0x1B, 0x1C, 0x1D, 0x1E, 0x2F, 0x2F, 0x2F, 0xD3, 0xFC, 0xFD, 0xFF, 0x1A, 0x33, 0x34});

class Furnisher {
public:
    Furnisher(port::Mesh& mesh, Random& random)
        : mesh_(mesh), around_(mesh.environment), random_(random), bare_(mesh, port::Lookup::cell_lists) {}

    void furnish() {
        if (!random_.one_in(3)) {
            lake();
        }
        if (random_.one_in(2)) {
            warps();
        }
        move_objects();
        if (!random_.one_in(6)) {
            cast();
        }
        for (int count = random_.pick({0, 0, 1, 3}); count > 0; --count) {
            around_.pushes.push_back({spot(), random_.real(50, 400),
                                      random_.one_in(2) ? port::Push().reach : random_.real(20, 300),
                                      random_.between<port::Push::When>(0, 2)});
        }
        news();
        mesh_.variant.rounding = random_.one_in(8) ? port::Rounding::wii_vc : port::Rounding::nearest;
    }

private:
    port::Vec3 spot() { return point_on_floor(bare_, random_).value_or(port::Vec3()); }

    port::Angle any_angle(int most = 0x8000) { return port::Angle(random_.between(-most, most)); }

    static port::Vertex as_vertex(const port::Vec3& place, int rise) {
        return {wrap<i16>(place.x.truncated()), wrap<i16>(place.y.truncated() + rise), wrap<i16>(place.z.truncated())};
    }

    void lake() {
        const int depth = random_.pick({90, 150, 300, 700, 1500});
        const port::Vertex middle = as_vertex(spot(), depth);
        const int half = random_.between(500, 1200);
        mesh_.water_boxes.push_back({0, wrap<i16>(middle.x - half), wrap<i16>(middle.z - half),
                                     wrap<i16>(middle.x + half), wrap<i16>(middle.z + half), middle.y});
        for (int count = random_.between(0, 2); count > 0; --count) {
            around_.whirlpools.push_back({{wrap<i16>(middle.x + random_.pick({0, random_.between(-3000, 3000)})),
                                           wrap<i16>(middle.y - random_.between(80, depth)), middle.z},
                                          random_.between<i16>(-60, 60)});
        }
        around_.wide_whirlpools = random_.one_in(3);
    }

    void warps() {
        for (std::size_t i = 0; i < mesh_.triangles.size(); ++i) {
            port::Triangle& triangle = mesh_.triangles[i];
            if (bare_.surfaces()[i].kind != port::SurfaceKind::floor || triangle.type != port::SurfaceType::plain ||
                !random_.one_in(3)) {
                continue;
            }
            triangle.type = port::SurfaceType{random_.pick(rare_floors)};
            const bool is_new = std::ranges::count(mesh_.triangles, triangle.type, &port::Triangle::type) == 1;
            if (!is_new || random_.one_in(3)) {
                continue;
            }
            if (triangle.type >= port::SurfaceType::first_painting) {
                around_.paintings.push_back(triangle.type);
            } else if (triangle.type >= port::SurfaceType::instant_warp_1 &&
                       triangle.type <= port::SurfaceType::instant_warp_4) {
                around_.instant_warps.push_back({triangle.type,
                                                 {random_.between<i16>(-400, 400), random_.between<i16>(-50, 300),
                                                  random_.between<i16>(-400, 400)}});
            }
        }
    }

    port::Motion any_motion(float speed) {
        const auto along = [&] { return random_.one_in(3) ? 0.0F : random_.real(-speed, speed); };
        const auto about = [&](std::size_t odds) { return random_.one_in(odds) ? any_angle(0x400) : port::Angle(); };
        return {{along(), along(), along()}, about(4), about(2), about(4)};
    }

    /// To and fro. It often comes down as a crusher does.
    std::vector<port::Pose> swing_from(port::Pose pose) {
        port::Motion motion = any_motion(20);
        motion.velocity.y = random_.one_in(2) ? random_.real(-40, -5) : motion.velocity.y;
        std::vector<port::Pose> poses;
        for (int count = random_.between(2, 10); count > 0; --count) {
            poses.push_back(pose);
            pose.position = {pose.position.x + motion.velocity.x, pose.position.y + motion.velocity.y,
                             pose.position.z + motion.velocity.z};
            pose.pitch += motion.pitch;
            pose.yaw += motion.yaw;
            pose.roll += motion.roll;
        }
        for (std::size_t back = poses.size() - 1; back > 0; --back) {
            poses.push_back(poses[back]);
        }
        return poses;
    }

    /// Machine code loads a moving world anew for every frame, which is slow. So most platforms carry him as a
    /// treadmill does, and stay where they are.
    void move_objects() {
        const bool on_paths = random_.one_in(20);
        for (port::Object& object : mesh_.objects) {
            const port::ObjectId id = next_id_++;
            if (random_.one_in(4)) {
                continue;
            }
            if (!on_paths) {
                const port::Pose pose{object.pose.position, object.pose.pitch, object.pose.yaw, object.pose.roll};
                around_.platforms.push_back({id, pose, any_motion(30)});
            } else {
                object.path = random_.one_in(2) ? port::Path{any_motion(3)} : port::Path{{}, swing_from(object.pose)};
            }
        }
    }

    port::Hitbox any_hitbox(Interaction interaction) {
        const bool is_tall = interaction == Interaction::pole || interaction == Interaction::tornado;
        port::Hitbox box{random_.real(30, 130), is_tall ? random_.real(200, 900) : random_.real(40, 250),
                         random_.one_in(3) ? random_.real(0, 100) : 0};
        if (!is_tall && random_.one_in(3)) {
            box.hurt_radius = random_.real(20, 150);
            box.hurt_height = random_.real(20, 200);
        }
        return box;
    }

    void add_actor(const Casting& casting, port::Vec3 place) {
        port::Actor actor{.name = "actor" + std::to_string(next_id_),
                          .id = next_id_++,
                          .interaction = casting.interaction,
                          .subtypes = casting.subtypes,
                          .breed = casting.breed,
                          .position = place,
                          .pitch = any_angle(0x3000),
                          .yaw = any_angle(),
                          .forward_vel = random_.one_in(2) ? 0 : random_.real(-5, 30),
                          .hitbox = any_hitbox(casting.interaction),
                          .tangible = !random_.one_in(16),
                          .spent = random_.one_in(16),
                          .value = random_.between(0, 5),
                          .ready = !random_.one_in(4),
                          .released_at = random_.between<u32>(0, 100)};
        for (u32 bit = 1; bit <= static_cast<u32>(Subtype::npc); bit <<= 1U) {
            const bool says_what_text_is =
                actor.interaction == Interaction::text && bit >= static_cast<u32>(Subtype::sign);
            actor.subtypes.set_if(random_.one_in(says_what_text_is ? 2 : 5), Subtype{bit});
        }
        if (actor.interaction == Interaction::door || actor.interaction == Interaction::warp_door) {
            actor.value = random_.pick({0, 1, 3, 8, 30, 50, 70, 70});
            actor.lock = actor.interaction == Interaction::warp_door ? random_.between<port::Lock>(0, 2)
                         : actor.value > around_.progress.stars      ? port::Lock::shut
                         : actor.value % 70 == 0                     ? port::Lock::open
                                                                     : port::Lock::unlockable;
        }
        if (random_.one_in(10)) {
            place.x += random_.real(-30, 30);
            actor.at_contact = {place, any_hitbox(actor.interaction)};
        }
        around_.actors.insert(around_.actors.begin() + random_.between(0, std::ssize(around_.actors)), actor);
    }

    void cast() {
        around_.progress.stars = random_.pick<i16>({0, 2, 9, 10, 69, 70, 120, 120});
        const auto place = [&] {
            port::Vec3 at = spot();
            at.y += random_.one_in(3) ? random_.real(0, 300) : 0;
            return at;
        };
        for (const Casting& prop : props) {
            add_actor(prop, place());
        }
        // A crowd is more than the four that he can touch at once.
        const port::Vec3 crowd = place();
        const int in_crowd = random_.pick({0, 2, 6});
        for (int i = 0; i < 16; ++i) {
            const Interaction interaction{1U << random_.between<u32>(0, 30)};
            const Breed breed = interaction == Interaction::cap ? random_.between<Breed>(4, 8) : Breed::other;
            add_actor({interaction, breed}, i < in_crowd ? crowd : place());
        }
    }

    /// What objects, the camera and the save file tell him. A signal comes on every frame, so most worlds have none.
    void news() {
        using enum port::Signal;
        if (random_.one_in(4)) {
            around_.signals.set(random_.pick({stunned, knocked_back, shockwave, drop_object, drop_object}));
        }
        for (const port::Signal signal : {thrown, set_down, dropped_by_hoot}) {
            around_.signals.set_if(random_.one_in(3), signal);
        }
        if (random_.one_in(6)) {
            around_.look = {true, port::Angle(random_.pick({-0x1800, -0x1800, -0x17FF})), any_angle(0x5555)};
        }
        around_.progress.special_triple_jump = random_.one_in(4);
    }

    port::Mesh& mesh_;
    port::Environment& around_;
    Random& random_;
    port::World bare_;
    port::ObjectId next_id_ = 0;
};

}  // namespace

World generate_world(Random& random) {
    port::Mesh mesh = generate_mesh(random);
    Furnisher(mesh, random).furnish();
    return World::of(port::World(std::move(mesh)));
}

}  // namespace lockstep::games::sm64
