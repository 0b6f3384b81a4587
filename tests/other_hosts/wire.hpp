// What the program and a core built for another host say to each other. Both ends lay out core's structs alike.
#pragma once

#include <algorithm>
#include <cstdio>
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

    void send(const sm64::Object& object) const {
        send(object.pose);
        send(object.vertices);
        send(object.triangles);
        send(object.collision_distance);
    }

    bool receive(sm64::Object& object) const {
        return receive(object.pose) && receive(object.vertices) && receive(object.triangles) &&
               receive(object.collision_distance);
    }

    /// Only the mesh travels: the loader's arithmetic is under test too.
    void send(const sm64::World& world) const {
        send(world.mesh().terrain);
        send(world.mesh().vertices);
        send(world.mesh().triangles);
        send(world.mesh().water_boxes);
        send(world.mesh().objects);
    }

    bool receive(sm64::World& world) const {
        sm64::Mesh mesh;
        const bool whole = receive(mesh.terrain) && receive(mesh.vertices) && receive(mesh.triangles) &&
                           receive(mesh.water_boxes) && receive(mesh.objects);
        world = sm64::World(std::move(mesh));
        return whole;
    }
};

}  // namespace lockstep::other_hosts
