// Core's data as JSON. Each struct lists its keys once, and that list serves to read it, to write it and to compare it.
// Reading changes only the keys that are given, and writing gives only the keys that differ from a base.
#pragma once

#include "formats/json.hpp"
#include "formats/json_output.hpp"
#include "sm64/port.hpp"

namespace lockstep::games::sm64 {

using KeyNames = std::vector<std::string_view>;

// T is Pose, Motion, Object, Actor, Platform, Environment or Variant. An object's path is not among its keys.
template <class T>
struct Keyed {
    static KeyNames names();
    /// Passes over the keys that are not T's, and those of `except`.
    static void take(const JsonNode& node, T& value, const KeyNames& except = {});
    /// Refuses the keys that are not T's.
    static void read(const JsonNode& node, T& value);
    /// Floats differ if their bits do.
    static Json changes(const T& base, const T& value, const KeyNames& except = {});
    static Json all(const T& value);
};

// T is Object, Actor or Platform.
template <class T>
struct Listed {
    /// What an item has unless it says otherwise.
    static T blank(std::size_t place);
    /// An item may be `like` an earlier one. It may also have the keys `others`.
    static std::vector<T> read(const std::vector<JsonNode>& nodes, KeyNames others = {});
    static Json write(const T& item, std::size_t place);
    /// Refuses two objects with one name, and two others with one id. `nodes` are where they were given.
    static void check_distinct(const std::vector<T>& items, const std::vector<JsonNode>& nodes);
};

/// An index into the list called `name`.
u32 read_index(const JsonNode& node, std::size_t count, std::string_view name);
std::vector<JsonNode> optional_items(const JsonNode& parent, std::string_view key);

std::vector<port::Vertex> read_vertices(const JsonNode& list);
std::vector<port::Triangle> read_triangles(const JsonNode& list, std::size_t vertex_count);
std::vector<port::WaterBox> read_water_boxes(const JsonNode& list);
Json vertices_json(const std::vector<port::Vertex>& vertices);
Json triangles_json(const std::vector<port::Triangle>& triangles);
Json water_json(const std::vector<port::WaterBox>& boxes);

}  // namespace lockstep::games::sm64
