// What the program and a core built for another host say to each other. Both ends lay out core's structs alike.
#pragma once

#include <algorithm>
#include <cstdio>
#include <tuple>
#include <type_traits>
#include <vector>

#include "lockstep/sm64/world.hpp"

namespace lockstep::other_hosts {

enum class Game : u8 { sonic1, sm64, manic_miner };

/// Then come the world, if it is new, the state and the input. The reply is the state and how the frame ended.
struct Request {
    Game game;
    bool new_world;
};

struct Wire {
    std::FILE* in;
    std::FILE* out;

    template <class T>
    void send(const T& value) const {
        static_assert(std::is_trivially_copyable_v<T>);
        std::fwrite(&value, sizeof value, 1, out);
    }

    template <class T>
    bool receive(T& value) const {
        return std::fread(&value, sizeof value, 1, in) == 1;
    }

    template <class T>
    void send(const std::vector<T>& values) const {
        send(values.size());
        for (const T& value : values) {
            send(value);
        }
    }

    template <class T>
    bool receive(std::vector<T>& values) const {
        std::size_t size = 0;
        receive(size);
        values.resize(size);
        return std::ranges::all_of(values, [this](T& value) { return this->receive(value); });
    }

    template <class... Each>
    bool receive_each(Each&... values) const {
        return (receive(values) && ...);
    }

    void send(const sm64::Object& object) const {
        send(object.pose);
        send(object.vertices);
        send(object.triangles);
        send(object.collision_distance);
        send(object.id);
        send(object.path.has_value());
        send(object.path.value_or(sm64::Path()).motion);
        send(object.path.value_or(sm64::Path()).poses);
    }

    bool receive(sm64::Object& object) const {
        bool moves = false;
        sm64::Path path;
        const bool whole = receive_each(object.pose, object.vertices, object.triangles, object.collision_distance,
                                        object.id, moves, path.motion, path.poses);
        object.path = moves ? std::optional(path) : std::nullopt;
        return whole;
    }

    /// All but its name.
    static auto members_of_actor(auto& actor) {
        return std::tie(actor.id, actor.interaction, actor.subtypes, actor.breed, actor.position, actor.pitch,
                        actor.yaw, actor.forward_vel, actor.hitbox, actor.at_contact, actor.tangible, actor.spent,
                        actor.value, actor.lock, actor.ready, actor.released_at);
    }

    void send(const sm64::Actor& actor) const {
        std::apply([this](const auto&... members) { (this->send(members), ...); }, members_of_actor(actor));
    }

    bool receive(sm64::Actor& actor) const {
        return std::apply([this](auto&... members) { return receive_each(members...); }, members_of_actor(actor));
    }

    static auto members_of_mesh(auto& mesh) {
        auto& around = mesh.environment;
        return std::tie(mesh.terrain, mesh.vertices, mesh.triangles, mesh.water_boxes, mesh.objects, mesh.variant,
                        around.actors, around.platforms, around.pushes, around.whirlpools, around.wide_whirlpools,
                        around.instant_warps, around.paintings, around.signals, around.look, around.progress);
    }

    /// Only the mesh travels: the loader's arithmetic is under test too.
    void send(const sm64::World& world) const {
        std::apply([this](const auto&... members) { (this->send(members), ...); }, members_of_mesh(world.mesh()));
    }

    bool receive(sm64::World& world) const {
        sm64::Mesh mesh;
        const bool whole =
            std::apply([this](auto&... members) { return receive_each(members...); }, members_of_mesh(mesh));
        world = sm64::World(std::move(mesh));
        return whole;
    }
};

}  // namespace lockstep::other_hosts
