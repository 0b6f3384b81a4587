// A scenario's scenes. Objects, actors and platforms stand once in tables, and a scene says only what has changed.
#include <map>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "formats/number.hpp"
#include "sm64/game.hpp"
#include "sm64/keys.hpp"

namespace lockstep::games::sm64 {
namespace {

constexpr std::size_t most_scene_megabytes = 1024;

std::vector<JsonNode> table_items(const JsonNode& scenes, std::string_view name) {
    constexpr std::size_t most = 100'000;  // An item may take two bytes in the file, and far more once it is read.
    std::vector<JsonNode> items = optional_items(scenes, name);
    if (name != "objects" && items.size() > most) {
        scenes[name].fail(fmt::format("{} is past the limit of {}", items.size(), most));
    }
    return items;
}

template <class T>
class TableReader {
public:
    TableReader(const JsonNode& scenes, std::string_view name)
        : name_(name), table_(Listed<T>::read(table_items(scenes, name))) {}

    /// Sets `items` if the scene lists them or continues one that did. Says whether they may be new.
    bool read(const JsonNode& scene, bool continues, std::vector<T>& items) {
        const auto all_changes = scene.find("changes");
        const auto changes = all_changes ? all_changes->find(name_) : std::nullopt;
        for (const JsonNode& change : changes ? changes->members() : std::vector<JsonNode>()) {
            const auto index = parse_integer(change.key());
            if (!index || *index < 0 || *index >= std::ssize(table_)) {
                change.fail(fmt::format("expected an index into the {} {} as the key", table_.size(), name_));
            }
            Keyed<T>::read(change, table_[as_unsigned(*index)]);
        }
        const auto list = scene.find(name_);
        if (list) {
            indices_ = list->items();
        } else if (!continues) {
            indices_.reset();
        }
        if (!indices_ || (!list && !changes)) {
            return false;
        }
        items.clear();
        std::set<u32> listed;
        for (const JsonNode& node : *indices_) {
            const u32 index = read_index(node, table_.size(), name_);
            items.push_back(table_[index]);
            if (!listed.insert(index).second) {
                break;  // Which is refused next, before it can fill memory.
            }
        }
        Listed<T>::check_distinct(items, *indices_);
        return true;
    }

private:
    std::string_view name_;
    std::vector<T> table_;
    std::optional<std::vector<JsonNode>> indices_;
};

port::Scene loaded_scene(const JsonNode& node, const port::World& world, std::vector<port::Object> objects) {
    try {
        return {world, std::move(objects)};
    } catch (const std::invalid_argument& refusal) {
        node.fail(refusal.what());
    }
}

/// What one item is known by from scene to scene.
std::string identity_of(const port::Object& object) {
    return fmt::format("{} {}", object.name, object.triangles.size());
}

std::string identity_of(const port::Actor& actor) {
    return fmt::format("{} {}", actor.name, actor.id);
}

std::string identity_of(const port::Platform& platform) {
    return std::to_string(platform.id);
}

template <class T>
class TableWriter {
public:
    TableWriter(const char* name, const std::vector<T>& worlds) : name_(name), worlds_(worlds) {}

    void write(const std::vector<T>& items, Json& scene) {
        std::vector<std::size_t> indices;
        for (const T& item : items) {
            const auto [known, is_new] = places_.try_emplace(identity_of(item), latest_.size());
            const std::size_t index = indices.emplace_back(known->second);
            if (is_new) {
                add(item);
            } else if (Json changes = Keyed<T>::changes(latest_[index], item); !changes.empty()) {
                scene["changes"][name_][std::to_string(index)] = std::move(changes);
                latest_[index] = item;
            }
        }
        if (indices_ ? indices != *indices_ : !items.empty() || !worlds_.empty()) {
            scene[name_] = indices;
            indices_ = std::move(indices);
        }
    }

    void finish(Json& scenes) {
        if (!table_.empty()) {
            scenes[name_] = std::move(table_);
        }
    }

private:
    void add(const T& item) {
        Json json = Listed<T>::write(item, latest_.size());
        if constexpr (std::is_same_v<T, port::Object>) {
            const std::string shape = json_line(json["vertices"]) + json_line(json["triangles"]);
            if (const auto [first, is_new] = shapes_.try_emplace(shape, latest_.size()); !is_new) {
                json.erase("vertices");
                json.erase("triangles");
                json["like"] = first->second;
            }
        }
        table_.push_back(std::move(json));
        latest_.push_back(item);
    }

    const char* name_;
    const std::vector<T>& worlds_;
    Json table_ = Json::array();
    std::vector<T> latest_;
    std::map<std::string, std::size_t> places_;
    std::map<std::string, std::size_t> shapes_;
    std::optional<std::vector<std::size_t>> indices_;
};

}  // namespace

std::size_t loaded_size(const port::WorldView& view, const port::Scene& scene) {
    const auto& partition = view.partition(port::Owner::objects);
    std::size_t bytes = sizeof(partition) + std::span(partition.entries).size_bytes() + scene.surfaces().size_bytes();
    for (const port::Object& object : scene.objects()) {
        bytes += sizeof(object) + object.name.size() + std::span(object.vertices).size_bytes() +
                 std::span(object.triangles).size_bytes();
    }
    return bytes;
}

std::size_t loaded_size(const port::Environment& around) {
    std::size_t bytes = sizeof(around) + std::span(around.platforms).size_bytes() +
                        std::span(around.pushes).size_bytes() + std::span(around.instant_warps).size_bytes() +
                        std::span(around.paintings).size_bytes();
    for (const port::Actor& actor : around.actors) {
        bytes += sizeof(actor) + actor.name.size();
    }
    return bytes;
}

std::vector<Scene> read_scenes(const JsonNode& node, const World& world) {
    const auto& terrain = world.as<port::World>();
    const KeyNames tables{"objects", "actors", "platforms"};
    node.allow_only({"objects", "actors", "platforms", "list"});
    TableReader<port::Object> objects(node, "objects");
    TableReader<port::Actor> actors(node, "actors");
    TableReader<port::Platform> platforms(node, "platforms");
    KeyNames known = Keyed<port::Environment>::names();
    known.insert(known.begin(), {"objects", "water_boxes", "continues", "changes"});

    const port::Scene bare(terrain, {});
    port::Scene scene = bare;
    std::vector<Scene> scenes;
    std::size_t bytes = 0;
    for (const JsonNode& item : node["list"].items()) {
        item.allow_only(known);
        if (const auto changes = item.find("changes")) {
            changes->allow_only(tables);
        }
        const bool continues = item.find("continues") && item["continues"].boolean();
        if (continues && scenes.empty()) {
            item["continues"].fail("there is no scene before the first");
        }
        const port::Scene before = continues ? scene : bare;
        const port::WorldView was(terrain, before);
        scene = before;
        if (std::vector<port::Object> solid; objects.read(item, continues, solid)) {
            scene = loaded_scene(item, terrain, std::move(solid));
            bytes += loaded_size(port::WorldView(terrain, scene), scene);
        }
        const auto water = item.find("water_boxes");
        std::vector<port::WaterBox> boxes = water ? read_water_boxes(*water) : was.water_boxes();
        port::Environment around = was.environment();
        actors.read(item, continues, around.actors);
        platforms.read(item, continues, around.platforms);
        Keyed<port::Environment>::take(item, around, tables);
        bytes += loaded_size(around) + std::span(boxes).size_bytes();
        // A short file can name a large object many times.
        if (bytes >> 20U >= most_scene_megabytes) {
            item.fail(
                fmt::format("the scenes up to this one are past the limit of {} MB of memory", most_scene_megabytes));
        }
        scene = scene.with_water(std::move(boxes)).with_environment(std::move(around));
        scenes.push_back(Scene::of(scene));
    }
    return scenes;
}

Json write_scenes(std::span<const Scene> scenes, const World& world) {
    const auto& terrain = world.as<port::World>();
    const std::vector<port::Object> none;
    TableWriter objects("objects", none);
    TableWriter actors("actors", terrain.environment().actors);
    TableWriter platforms("platforms", terrain.environment().platforms);
    port::WorldView was = terrain;
    Json list = Json::array();
    for (const Scene& one : scenes) {
        const port::Scene& scene = scene_or_own(one, terrain);
        const port::WorldView view(terrain, scene);
        Json json = list.empty() ? Json::object() : Json{{"continues", true}};
        objects.write(scene.objects(), json);
        actors.write(view.environment().actors, json);
        platforms.write(view.environment().platforms, json);
        if (view.water_boxes() != was.water_boxes()) {
            json["water_boxes"] = water_json(view.water_boxes());
        }
        json.update(Keyed<port::Environment>::changes(was.environment(), view.environment(), {"actors", "platforms"}));
        list.push_back(std::move(json));
        was = view;
    }
    Json json = Json::object();
    objects.finish(json);
    actors.finish(json);
    platforms.finish(json);
    json["list"] = std::move(list);
    return json;
}

Scene read_scene(const JsonNode& node, const World& world) {
    KeyNames known = Keyed<port::Environment>::names();
    known.insert(known.begin(), {"objects", "water_boxes"});
    node.allow_only(known);
    const std::vector<JsonNode> nodes = optional_items(node, "objects");
    std::vector<port::Object> objects = Listed<port::Object>::read(nodes);
    Listed<port::Object>::check_distinct(objects, nodes);
    port::Environment around;
    Keyed<port::Environment>::take(node, around);
    return Scene::of(loaded_scene(node, world.as<port::World>(), std::move(objects))
                         .with_water(read_water_boxes(node["water_boxes"]))
                         .with_environment(std::move(around)));
}

Json write_scene(const Scene& scene, const World& world) {
    const auto& terrain = world.as<port::World>();
    const port::Scene& own = scene_or_own(scene, terrain);
    const port::WorldView view(terrain, own);
    const auto one = [](const port::Object& object) { return Listed<port::Object>::write(object, 0); };
    Json json{{"objects", json_list(own.objects(), one)}, {"water_boxes", water_json(view.water_boxes())}};
    json.update(Keyed<port::Environment>::all(view.environment()));
    return json;
}

}  // namespace lockstep::games::sm64
