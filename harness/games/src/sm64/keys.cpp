#include "sm64/keys.hpp"

#include <bit>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "sm64/words.hpp"

namespace lockstep::games::sm64 {
namespace {
namespace keys {

constexpr std::size_t most_whirlpools = 2;

/// A member that is read in a way of its own.
template <class Member, class Reader>
struct Special {
    Member& member;
    Reader read;
};

template <class Member, class Reader>
Special<Member, Reader> special(Member& member, Reader read) {
    return {member, read};
}

template <class Angle>
struct Angles {
    std::array<Angle*, 3> each;
};

auto angles(auto& turned) {
    return Angles<std::remove_reference_t<decltype((turned.yaw))>>{{&turned.pitch, &turned.yaw, &turned.roll}};
}

port::ObjectId read_id(const JsonNode& node) {
    return node.integer<port::ObjectId>(0, most_object_ids - 1);
}

port::ObjectId read_id_or_none(const JsonNode& node) {
    return node.integer<port::ObjectId>(port::no_object, most_object_ids - 1);
}

/// A name must be able to stand in a command and in a list as it is.
std::string read_name(const JsonNode& node) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    const std::string_view name = node.text();
    if (name.empty() || name.front() == '-' || name.find_first_not_of(allowed) != std::string_view::npos) {
        node.fail(
            fmt::format("expected a name of letters, digits, _ and -, with no - first, found {}", in_quotes(name)));
    }
    return std::string(name);
}

std::string read_name_or_none(const JsonNode& node) {
    return node.text().empty() ? "" : read_name(node);
}

port::Float read_finite(const JsonNode& node) {
    if (!std::isfinite(node.real())) {
        node.fail("expected a finite number");
    }
    return node.real();
}

port::SurfaceType read_type(const JsonNode& node, port::SurfaceType first, port::SurfaceType last) {
    return port::SurfaceType{node.integer<i16>(static_cast<i16>(first), static_cast<i16>(last))};
}

port::SurfaceType read_warp_floor(const JsonNode& node) {
    return read_type(node, port::SurfaceType::instant_warp_1, port::SurfaceType::instant_warp_4);
}

std::vector<port::SurfaceType> read_paintings(const JsonNode& list) {
    std::vector<port::SurfaceType> types;
    for (const JsonNode& node : list.items(0, most_object_ids)) {
        types.push_back(read_type(node, port::SurfaceType::first_painting, port::SurfaceType::last_painting));
    }
    return types;
}

// `each` visits every key with that member of each of `it`.
template <class T>
struct Of {
    using NoKeys = void;
};

template <>
struct Of<port::Pose> {
    static void each(const auto& visit, auto&... it) {
        visit("position", it.position...);
        visit("angles", angles(it)...);
        visit("scale", it.scale...);
    }
};

template <>
struct Of<port::Motion> {
    static void each(const auto& visit, auto&... it) {
        visit("velocity", it.velocity...);
        visit("angular_velocity", angles(it)...);
    }
};

template <>
struct Of<port::Object> {
    static void each(const auto& visit, auto&... it) {
        visit("name", special(it.name, read_name)...);
        visit("id", special(it.id, read_id_or_none)...);
        Of<port::Pose>::each(visit, it.pose...);
        visit("collision_distance", special(it.collision_distance, read_finite)...);
        visit("vertices", special(it.vertices, read_vertices)...);
        const auto among = [](const auto& vertices) {
            return [&vertices](const JsonNode& list) { return read_triangles(list, vertices.size()); };
        };
        visit("triangles", special(it.triangles, among(it.vertices))...);
    }
};

template <>
struct Of<port::Platform> {
    static void each(const auto& visit, auto&... it) {
        visit("id", special(it.id, read_id)...);
        Of<port::Pose>::each(visit, it.pose...);
        Of<port::Motion>::each(visit, it.motion...);
    }
};

template <>
struct Of<port::PlacedHitbox> {
    static void each(const auto& visit, auto&... it) {
        visit("position", it.position...);
        visit("radius", it.hitbox.radius...);
        visit("height", it.hitbox.height...);
        visit("down_offset", it.hitbox.down_offset...);
        visit("hurt_radius", it.hitbox.hurt_radius...);
        visit("hurt_height", it.hitbox.hurt_height...);
    }
};

template <>
struct Of<port::Actor> {
    static void each(const auto& visit, auto&... it) {
        visit("name", special(it.name, read_name_or_none)...);
        visit("id", special(it.id, read_id)...);
        visit("interaction", it.interaction...);
        visit("subtypes", it.subtypes...);
        visit("breed", it.breed...);
        Of<port::PlacedHitbox>::each(visit, it...);
        visit("pitch", it.pitch...);
        visit("yaw", it.yaw...);
        visit("forward_vel", it.forward_vel...);
        visit("at_contact", it.at_contact...);
        visit("tangible", it.tangible...);
        visit("spent", it.spent...);
        visit("value", it.value...);
        visit("lock", it.lock...);
        visit("ready", it.ready...);
        visit("released_at", it.released_at...);
    }
};

template <>
struct Of<port::Push> {
    static void each(const auto& visit, auto&... it) {
        visit("position", it.position...);
        visit("radius", it.radius...);
        visit("reach", it.reach...);
        visit("when", it.when...);
    }
};

template <>
struct Of<port::Whirlpool> {
    static void each(const auto& visit, auto&... it) {
        visit("position", it.position...);
        visit("strength", it.strength...);
    }
};

template <>
struct Of<port::InstantWarp> {
    static void each(const auto& visit, auto&... it) {
        visit("floor", special(it.floor, read_warp_floor)...);
        visit("displacement", it.displacement...);
        visit("leaves_area", it.leaves_area...);
    }
};

template <>
struct Of<port::Environment> {
    static void each(const auto& visit, auto&... it) {
        visit("actors", it.actors...);
        visit("platforms", it.platforms...);
        visit("pushes", it.pushes...);
        visit("whirlpools", it.whirlpools...);
        visit("wide_whirlpools", it.wide_whirlpools...);
        visit("instant_warps", it.instant_warps...);
        visit("paintings", special(it.paintings, read_paintings)...);
        visit("signals", it.signals...);
        visit("first_person", it.look.first_person...);
        visit("head_pitch", it.look.head_pitch...);
        visit("head_yaw", it.look.head_yaw...);
        visit("stars", it.progress.stars...);
        visit("special_triple_jump", it.progress.special_triple_jump...);
    }
};

template <>
struct Of<port::Variant> {
    static void each(const auto& visit, auto&... it) {
        visit("release", it.release...);
        visit("rounding", it.rounding...);
    }
};

template <class T>
concept Struct = !requires {
    typename Of<T>::NoKeys;
};

template <class T>
concept Worded = requires(T value) {
    vocabulary(value);
};

template <class T>
concept Identified = requires(T item) {
    item.id;
};

// Overloads in a class can call one another in any order.
struct Codec {
    static void read(const JsonNode& node, bool& value) { value = node.boolean(); }
    static void read(const JsonNode& node, port::Float& value) { value = node.real(); }
    static void read(const JsonNode& node, port::Angle& value) {
        value = port::Angle(node.integer<i32>(-0x8000, 0xFFFF));
    }
    static void read(const JsonNode& node, port::SurfaceType& value) {
        value = port::SurfaceType{node.integer<i16>(0)};
    }

    template <std::integral T>
    static void read(const JsonNode& node, T& value) {
        value = node.integer<T>();
    }

    static void read(const JsonNode& node, port::Vec3& value) {
        const std::vector<JsonNode> items = node.items(3);
        value = {items[0].real(), items[1].real(), items[2].real()};
    }

    static void read(const JsonNode& node, port::Vertex& value) {
        const auto [x, y, z] = node.integers<i16, 3>();
        value = {x, y, z};
    }

    static void read(const JsonNode& node, const Angles<port::Angle>& value) {
        const std::vector<JsonNode> items = node.items(3);
        for (std::size_t i = 0; i < items.size(); ++i) {
            read(items[i], *value.each[i]);
        }
    }

    template <class Member, class Reader>
    static void read(const JsonNode& node, const Special<Member, Reader>& value) {
        value.member = value.read(node);
    }

    template <Worded T>
    static void read(const JsonNode& node, T& value) {
        const Vocabulary known = vocabulary(value);
        const bool is_number = known.takes_numbers && !node.is_text();
        value = static_cast<T>(is_number ? node.integer<u32>() : node.choice(known.kind, known.words).value);
    }

    template <class Bit>
    static void read(const JsonNode& node, port::Bits<Bit>& value) {
        value = {};
        for (const JsonNode& item : node.items()) {
            Bit bit{};
            read(item, bit);
            value.set(bit);
        }
    }

    template <Struct T>
    static void read(const JsonNode& node, T& value) {
        Keyed<T>::read(node, value);
    }

    template <class T>
    static void read(const JsonNode& node, std::optional<T>& value) {
        read(node, value.emplace());
    }

    template <class T>
    static void read(const JsonNode& node, std::vector<T>& values) {
        const auto nodes = node.items(0, std::is_same_v<T, port::Whirlpool> ? most_whirlpools : most_object_ids);
        if constexpr (Identified<T>) {
            values = Listed<T>::read(nodes);
            Listed<T>::check_distinct(values, nodes);
        } else {
            values.clear();
            for (const JsonNode& item : nodes) {
                read(item, values.emplace_back());
            }
        }
    }

    static Json json(std::integral auto value) { return value; }
    static Json json(const std::string& value) { return value; }
    static Json json(port::Float value) { return json_of(Type::f32, from_float(value.value())); }
    static Json json(port::Angle value) { return value.units; }
    static Json json(port::SurfaceType value) { return static_cast<int>(value); }
    static Json json(const port::Vec3& value) { return {json(value.x), json(value.y), json(value.z)}; }
    static Json json(port::Vertex value) { return {value.x, value.y, value.z}; }
    static Json json(const Angles<const port::Angle>& value) {
        return json_list(value.each, [](const port::Angle* angle) { return angle->units; });
    }

    static Json json(const port::Triangle& triangle) {
        const auto [a, b, c] = triangle.vertices;
        return {a, b, c, static_cast<int>(triangle.type), triangle.force};
    }

    template <class Member, class Reader>
    static Json json(const Special<Member, Reader>& value) {
        return json(value.member);
    }

    static Json json(Worded auto value) {
        const std::string_view name = vocabulary(value).name_of(static_cast<u32>(value));
        return name.empty() ? Json(static_cast<u32>(value)) : Json(name);
    }

    template <class Bit>
    static Json json(port::Bits<Bit> value) {
        Json list = Json::array();
        for (u32 rest = value.word; rest != 0; rest &= rest - 1) {
            list.push_back(json(static_cast<Bit>(1U << std::countr_zero(rest))));
        }
        return list;
    }

    template <Struct T>
    static Json json(const T& value) {
        return Keyed<T>::changes({}, value);
    }

    template <class T>
    static Json json(const std::optional<T>& value) {
        return value ? json(*value) : Json();
    }

    template <class T>
    static Json json(const std::vector<T>& values) {
        Json list = Json::array();
        for (const T& value : values) {
            if constexpr (Identified<T>) {
                list.push_back(Listed<T>::write(value, list.size()));
            } else {
                list.push_back(json(value));
            }
        }
        return list;
    }

    static bool same(port::Float a, port::Float b) { return from_float(a.value()) == from_float(b.value()); }
    static bool same(const port::Vec3& a, const port::Vec3& b) {
        return same(a.x, b.x) && same(a.y, b.y) && same(a.z, b.z);
    }
    static bool same(const Angles<const port::Angle>& a, const Angles<const port::Angle>& b) {
        return std::ranges::equal(a.each, b.each, [](const port::Angle* x, const port::Angle* y) { return *x == *y; });
    }

    template <class Member, class Reader>
    static bool same(const Special<Member, Reader>& a, const Special<Member, Reader>& b) {
        return same(a.member, b.member);
    }

    template <class T>
    static bool same(const std::optional<T>& a, const std::optional<T>& b) {
        return a && b ? same(*a, *b) : !a && !b;
    }

    template <class T>
    static bool same(const std::vector<T>& a, const std::vector<T>& b) {
        return std::ranges::equal(a, b, [](const T& x, const T& y) { return same(x, y); });
    }

    template <class T>
    static bool same(const T& a, const T& b) {
        if constexpr (Struct<T>) {
            bool all = true;
            Of<T>::each([&](std::string_view, const auto& x, const auto& y) { all = all && same(x, y); }, a, b);
            return all;
        } else {
            return a == b;
        }
    }
};

}  // namespace keys
}  // namespace

template <class T>
KeyNames Keyed<T>::names() {
    KeyNames all;
    const T any;
    keys::Of<T>::each([&](std::string_view key, const auto&) { all.push_back(key); }, any);
    return all;
}

template <class T>
void Keyed<T>::take(const JsonNode& node, T& value, const KeyNames& except) {
    const std::vector<JsonNode> members = node.members();
    const auto take_one = [&](std::string_view key, auto&& member) {
        const auto given = std::ranges::find(members, key, &JsonNode::key);
        if (given == members.end() || std::ranges::count(except, key) != 0) {
            return;
        }
        if (!given->is_null()) {
            keys::Codec::read(*given, member);
        } else if constexpr (requires { member.reset(); }) {
            member.reset();
        }
    };
    keys::Of<T>::each(take_one, value);
}

template <class T>
void Keyed<T>::read(const JsonNode& node, T& value) {
    static const KeyNames known = names();
    node.allow_only(known);
    take(node, value);
}

template <class T>
Json Keyed<T>::changes(const T& base, const T& value, const KeyNames& except) {
    Json json = Json::object();
    const auto add = [&](const char* key, const auto& before, const auto& after) {
        if (std::ranges::count(except, key) == 0 && !keys::Codec::same(before, after)) {
            json[key] = keys::Codec::json(after);
        }
    };
    keys::Of<T>::each(add, base, value);
    return json;
}

template <class T>
Json Keyed<T>::all(const T& value) {
    Json json;
    keys::Of<T>::each([&](const char* key, const auto& member) { json[key] = keys::Codec::json(member); }, value);
    return json;
}

template <class T>
T Listed<T>::blank(std::size_t place) {
    if constexpr (std::is_same_v<T, port::Object>) {
        return {.collision_distance = port::default_collision_distance};
    } else {
        return {.id = wrap<port::ObjectId>(place % most_object_ids)};
    }
}

template <class T>
std::vector<T> Listed<T>::read(const std::vector<JsonNode>& nodes, KeyNames others) {
    const KeyNames own = Keyed<T>::names();
    others.insert(others.begin(), own.begin(), own.end());
    others.emplace_back("like");
    std::vector<T> items;
    std::size_t parts = 0;
    for (const JsonNode& node : nodes) {
        node.allow_only(others);
        const auto like = node.find("like");
        T item = like ? items[read_index(*like, items.size(), "earlier ones")] : blank(items.size());
        item.id = blank(items.size()).id;
        Keyed<T>::take(node, item);
        if constexpr (std::is_same_v<T, port::Object>) {
            for (const std::string_view required :
                 like ? KeyNames{"name"} : KeyNames{"name", "vertices", "triangles"}) {
                if (node[required].is_null()) {
                    node[required].fail("it cannot be null");
                }
            }
            parts += like ? item.name.size() + item.vertices.size() + item.triangles.size() : 0;
        } else if constexpr (std::is_same_v<T, port::Actor>) {
            parts += like ? item.name.size() : 0;
        }
        // A short file could otherwise copy a large object many times.
        if (constexpr std::size_t most = 4 * port::World::max_triangles; parts > most) {
            node.fail(fmt::format("the copies up to this one are past the limit of {} vertices and triangles", most));
        }
        items.push_back(std::move(item));
    }
    return items;
}

template <class T>
Json Listed<T>::write(const T& item, std::size_t place) {
    if constexpr (std::is_same_v<T, port::Object>) {
        Json json = Keyed<T>::all(item);
        if (item.id == port::no_object) {
            json.erase("id");
        }
        return json;
    } else {
        T base = blank(place);
        base.id = port::no_object;  // So that it is always written.
        return Keyed<T>::changes(base, item);
    }
}

template <class T>
void Listed<T>::check_distinct(const std::vector<T>& items, const std::vector<JsonNode>& nodes) {
    if constexpr (std::is_same_v<T, port::Object>) {
        std::set<std::string_view> names;
        for (std::size_t i = 0; i < items.size(); ++i) {
            if (!names.insert(items[i].name).second) {
                const bool is_index = !nodes[i].is_object();
                (is_index ? nodes[i] : nodes[i]["name"])
                    .fail(fmt::format("an earlier object {}is also named {}", is_index ? "of this scene " : "",
                                      items[i].name));
            }
        }
    } else {
        std::set<port::ObjectId> ids;
        for (std::size_t i = 0; i < items.size(); ++i) {
            if (!ids.insert(items[i].id).second) {
                nodes[i].fail(fmt::format("an earlier one also has the id {}", items[i].id));
            }
        }
    }
}

template struct Keyed<port::Pose>;
template struct Keyed<port::Motion>;
template struct Keyed<port::Object>;
template struct Keyed<port::Actor>;
template struct Keyed<port::Platform>;
template struct Keyed<port::Environment>;
template struct Keyed<port::Variant>;
template struct Listed<port::Object>;
template struct Listed<port::Actor>;
template struct Listed<port::Platform>;

u32 read_index(const JsonNode& node, std::size_t count, std::string_view name) {
    const auto index = node.integer();
    if (index < 0 || as_unsigned(index) >= count) {
        node.fail(fmt::format("expected an index into the {} {}, counting from 0, found {}", count, name, index));
    }
    return wrap<u32>(index);
}

std::vector<JsonNode> optional_items(const JsonNode& parent, std::string_view key) {
    const auto list = parent.find(key);
    return list ? list->items() : std::vector<JsonNode>{};
}

std::vector<port::Vertex> read_vertices(const JsonNode& list) {
    std::vector<port::Vertex> vertices;
    for (const JsonNode& node : list.items()) {
        keys::Codec::read(node, vertices.emplace_back());
    }
    return vertices;
}

std::vector<port::Triangle> read_triangles(const JsonNode& list, std::size_t vertex_count) {
    const std::vector<JsonNode> nodes = list.items();
    if (nodes.size() > port::World::max_triangles) {
        list.fail(fmt::format("{} is past the limit of {}", nodes.size(), port::World::max_triangles));
    }
    std::vector<port::Triangle> triangles;
    for (const JsonNode& node : nodes) {
        const std::vector<JsonNode> items = node.items(3, 5);
        port::Triangle& triangle = triangles.emplace_back();
        for (std::size_t corner = 0; corner < 3; ++corner) {
            triangle.vertices[corner] = read_index(items[corner], vertex_count, "vertices");
        }
        if (items.size() > 3) {
            keys::Codec::read(items[3], triangle.type);
        }
        if (items.size() > 4) {
            keys::Codec::read(items[4], triangle.force);
        }
    }
    return triangles;
}

std::vector<port::WaterBox> read_water_boxes(const JsonNode& list) {
    std::vector<port::WaterBox> boxes;
    for (const JsonNode& node : list.items()) {
        const auto [id, x1, z1, x2, z2, y] = node.integers<i16, 6>();
        boxes.push_back({id, x1, z1, x2, z2, y});
    }
    return boxes;
}

Json vertices_json(const std::vector<port::Vertex>& vertices) {
    return keys::Codec::json(vertices);
}

Json triangles_json(const std::vector<port::Triangle>& triangles) {
    return keys::Codec::json(triangles);
}

Json water_json(const std::vector<port::WaterBox>& boxes) {
    return json_list(boxes,
                     [](const port::WaterBox& box) { return Json{box.id, box.x1, box.z1, box.x2, box.z2, box.y}; });
}

}  // namespace lockstep::games::sm64
