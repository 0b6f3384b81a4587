// The decompilation's collision.inc.c.
#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "c_source.hpp"
#include "drawn_mesh.hpp"
#include "level_script.hpp"
#include "model/error.hpp"
#include "sm64/machine/terrain_layout.hpp"

namespace lockstep::games::sm64 {
namespace {

using port::SurfaceType;

/// The macros that begin a list, by the word that they stand for, from `first_command` up.
struct Command {
    std::string_view macro;
    std::string_view word;
};
constexpr int first_command = 0x40;
constexpr std::array<Command, 5> commands{{{"COL_INIT", "TERRAIN_LOAD_VERTICES"},
                                           {"COL_TRI_STOP", "TERRAIN_LOAD_CONTINUE"},
                                           {"COL_END", "TERRAIN_LOAD_END"},
                                           {"COL_SPECIAL_INIT", "TERRAIN_LOAD_OBJECTS"},
                                           {"COL_WATER_BOX_INIT", "TERRAIN_LOAD_ENVIRONMENT"}}};

std::optional<int> value_named(std::string_view name) {
    if (const auto* found = std::ranges::find(commands, name, &Command::word); found != commands.end()) {
        return first_command + static_cast<int>(found - commands.begin());
    }
    const auto type = surface_type_named(name);
    return type ? std::optional(static_cast<int>(*type)) : std::nullopt;
}

/// Reads the macros of one array, or the bare words that they stand for. The game trusts every count, so one that is
/// wrong is refused rather than mended.
class ArrayReader {
public:
    ArrayReader(const CSource& source, CTokens body, const MeshOptions& options)
        : source_(source), rest_(body), options_(options), line_(body.front().line) {}

    DrawnMesh read() && {
        try {
            while (read_command()) {
            }
        } catch (const Error& error) {
            source_.fail(line_, error.what());
        }
        if (std::ranges::any_of(rest_, [](const CToken& token) { return token.text.starts_with("COL_TRI"); })) {
            drawn_.warnings.push_back(fmt::format("line {}: the game reads nothing after this COL_END()", line_));
        }
        return std::move(drawn_);
    }

private:
    using Arguments = std::vector<CTokens>;

    bool at_macro() const { return rest_.size() > 1 && is_c_name(rest_[0].text) && rest_[1].text == "("; }

    /// Moves to the next item, and refuses what cannot be one.
    void reach(std::string_view wanted) {
        if (rest_.empty()) {
            const bool at_end = rest_.data() == source_.tokens().data() + source_.tokens().size();
            throw Error(fmt::format("expected {}, found the end of the {}", wanted, at_end ? "file" : "array"));
        }
        line_ = rest_.front().line;
        if (rest_.front().text == CSource::include_mark) {
            throw Error("an #include is not followed; put the lines of that file here");
        }
    }

    void pass_comma() { rest_ = rest_.subspan(!rest_.empty() && rest_.front().text == "," ? 1 : 0); }

    /// The arguments of the macro that comes next, or else that many bare words.
    Arguments take(std::optional<std::size_t> count) {
        Arguments words;
        if (at_macro()) {
            const std::string_view name = rest_.front().text;
            auto call = take_call(rest_);
            if (!call) {
                throw Error(fmt::format("expected a \")\" to close {}", in_quotes(name)));
            }
            if (count && call->arguments.size() != count) {
                throw Error(fmt::format("{} takes {} arguments, and has {}", name, *count, call->arguments.size()));
            }
            pass_comma();
            return std::move(call->arguments);
        }
        while (words.size() < count) {
            reach("a number");
            words.push_back(rest_.first(find_outside_brackets(rest_, {","})));
            rest_ = rest_.subspan(words.back().size());
            pass_comma();
        }
        return words;
    }

    static i64 number(CTokens expression, i64 least, i64 most) {
        const i64 value = c_constant(expression, value_named);
        if (value < least || value > most) {
            throw Error(fmt::format("expected a whole number from {} to {}, found {}", least, most, value));
        }
        return value;
    }

    static i16 word(CTokens expression) { return wrap<i16>(number(expression, -0x8000, 0xFFFF)); }
    static std::size_t count(CTokens expression) { return static_cast<std::size_t>(number(expression, 0, 0xFFFF)); }

    /// Hexadecimal may fill all 16 bits. A decimal that does is a place that the game cannot hold.
    double coordinate(CTokens expression) const {
        const bool is_bits =
            std::ranges::any_of(expression, [](const CToken& token) { return token.text.find_first_of("xX") == 1; });
        return scaled(is_bits ? word(expression) : static_cast<double>(c_constant(expression, value_named)), options_);
    }

    /// The macro that comes next, or that the next word stands for. A command's own word is taken.
    std::string_view next_command() {
        reach("COL_END()");
        if (at_macro()) {
            return rest_.front().text;
        }
        const CTokens before = rest_;
        const CTokens first = take(1)[0];
        if (first.size() != 1 || !first[0].text.starts_with(surface_prefix)) {
            const auto index = static_cast<std::size_t>(word(first) - first_command);
            if (index < commands.size()) {
                return commands[index].macro;
            }
        }
        rest_ = before;
        return "COL_TRI_INIT";
    }

    /// False at the end.
    bool read_command() {
        const bool is_macro = at_macro();
        const std::string_view command = next_command();
        if (command == "COL_INIT" || command == "COL_TRI_STOP" || command == "COL_END") {
            if (is_macro) {
                take(0);
            }
            if (command == "COL_INIT") {
                read_vertices();
            }
        } else if (command == "COL_VERTEX_INIT") {
            read_vertices();
        } else if (command == "COL_TRI_INIT") {
            read_triangles();
        } else if (command == "COL_WATER_BOX_INIT") {
            read_water_boxes();
        } else if (command == "COL_SPECIAL_INIT") {
            pass_special_objects();
        } else if (!last_item_.empty() && command.starts_with(last_item_)) {
            throw Error(fmt::format("one {} more than its list's count says", last_item_));
        } else {
            throw Error(unknown_name("collision macro", command,
                                     {"COL_INIT", "COL_VERTEX_INIT", "COL_TRI_INIT", "COL_TRI_STOP", "COL_SPECIAL_INIT",
                                      "COL_WATER_BOX_INIT", "COL_END"}));
        }
        return command != "COL_END";
    }

    /// Reaches an item of a list, which is bare words or one of the macros.
    void reach_item(std::initializer_list<std::string_view> macros, std::size_t index, std::size_t total) {
        last_item_ = *macros.begin();
        const auto wanted = [&] { return fmt::format("{} number {} of {}", last_item_, index + 1, total); };
        if (!at_macro() || std::ranges::find(macros, rest_.front().text) == macros.end()) {
            reach(wanted());
            if (at_macro()) {
                throw Error(fmt::format("expected {}, found {}", wanted(), in_quotes(rest_.front().text)));
            }
        }
        line_ = rest_.front().line;
    }

    void read_vertices() {
        reach("COL_VERTEX_INIT");
        if (at_macro() && rest_.front().text != "COL_VERTEX_INIT") {
            throw Error("expected COL_VERTEX_INIT, found " + in_quotes(rest_.front().text));
        }
        first_vertex_ = drawn_.points.size();
        for (std::size_t i = 0, total = count(take(1)[0]); i < total; ++i) {
            reach_item({"COL_VERTEX"}, i, total);
            const Arguments xyz = take(3);
            drawn_.points.push_back({coordinate(xyz[0]), coordinate(xyz[1]), coordinate(xyz[2])});
        }
    }

    void read_water_boxes() {
        auto& boxes = drawn_.mesh.water_boxes;
        drawn_.losses.add("a list of water boxes is left out, since the game keeps only the last", "item",
                          boxes.size());
        boxes.clear();
        for (std::size_t i = 0, total = count(take(1)[0]); i < total; ++i) {
            reach_item({"COL_WATER_BOX"}, i, total);
            const Arguments box = take(6);
            const auto whole = [&](std::size_t at) { return static_cast<i16>(std::lround(coordinate(box[at]))); };
            boxes.push_back({word(box[0]), whole(1), whole(2), whole(3), whole(4), whole(5)});
        }
    }

    void pass_special_objects() {
        const bool has_any = count(take(1)[0]) > 0;
        if (has_any && !at_macro()) {
            throw Error("expected a SPECIAL_OBJECT macro, since bare words do not show where one ends");
        }
        while (at_macro() && rest_.front().text.starts_with("SPECIAL_OBJECT")) {
            take(std::nullopt);
            drawn_.losses.add("special objects, such as trees and doors, are left out", "object");
        }
    }

    /// Nothing for a type that is not solid.
    std::optional<SurfaceType> surface_type(CTokens expression, std::size_t triangles) {
        const std::string name = spelling_of(expression);
        if (is_water_surface(name)) {
            drawn_.losses.add(name + " is left out: it is not solid, and the model has only water boxes", "triangle",
                              triangles);
            return std::nullopt;
        }
        const bool is_hacks_own = expression.size() == 1 && is_c_name(name) && !value_named(name);
        if (is_hacks_own && is_misspelt_surface(name)) {
            throw Error(unknown_surface(name) + " If it is your own, give it a #define in this file");
        }
        const SurfaceType type =
            is_hacks_own ? SurfaceType::plain : SurfaceType{static_cast<i16>(number(expression, 0, 0x7FFF))};
        if (is_hacks_own || !is_retail(type)) {
            drawn_.losses.add(
                fmt::format("the released game has no surface type {}, so it acts as plain", in_quotes(name)),
                "triangle", triangles);
        }
        return type;
    }

    /// The released game tells by the type whether a triangle has a force, and HackerSM64 gives one to all.
    void read_triangles() {
        const Arguments head = take(2);
        const std::size_t total = count(head[1]);
        const auto type = surface_type(head[0], total);
        const bool uses_force = type && carries_force(*type);
        for (std::size_t i = 0; i < total; ++i) {
            reach_item({"COL_TRI", "COL_TRI_SPECIAL"}, i, total);
            const bool has_force = at_macro() ? rest_.front().text == "COL_TRI_SPECIAL" : uses_force;
            const Arguments words = take(has_force ? 4 : 3);
            const i16 force = has_force ? word(words[3]) : i16{0};
            const std::array corners{vertex(words[0]), vertex(words[1]), vertex(words[2])};
            if (!type) {
                continue;
            }
            if (has_force != uses_force) {
                drawn_.losses.add(has_force ? "COL_TRI_SPECIAL on a type that has no force in the released game, which "
                                              "would misread it; the force is left out"
                                            : "COL_TRI on a type that has a force in the released game, which would "
                                              "misread it; the force is 0, as in HackerSM64",
                                  "triangle");
            }
            drawn_.mesh.triangles.push_back({corners, *type, uses_force ? force : i16{0}});
        }
    }

    u32 vertex(CTokens expression) const {
        const i64 index = c_constant(expression, value_named);
        const std::size_t known = drawn_.points.size() - first_vertex_;
        if (static_cast<std::size_t>(index) >= known) {
            throw Error(fmt::format("there is no vertex {}: the list has {}, counted from 0", index, known));
        }
        return static_cast<u32>(first_vertex_ + static_cast<std::size_t>(index));
    }

    const CSource& source_;
    CTokens rest_;
    const MeshOptions& options_;
    std::size_t line_;
    DrawnMesh drawn_;
    std::size_t first_vertex_ = 0;
    std::string_view last_item_;
};

bool starts_collision(const CToken& token) {
    return token.text == commands[0].macro || token.text == commands[0].word;
}

std::string taken_as_undefined(const CSource& source) {
    return fmt::format("conditions test {:.200}, taken here as not defined; add a #define if your build has one",
                       fmt::format("{}", fmt::join(source.open_names(), ", ")));
}

/// A bare list of macros is an array with an empty name.
std::vector<CArray> collision_arrays(const CSource& source) {
    constexpr std::size_t most_arrays = 4096;
    std::vector<CArray> arrays = source.arrays();
    const CTokens all = source.tokens();
    const auto first = std::ranges::find_if(all, starts_collision);
    const bool is_bare = arrays.empty() && first != all.end();
    std::erase_if(arrays, [](const CArray& array) {
        return array.body.empty() || (array.type != "Collision" && std::ranges::none_of(array.body, starts_collision));
    });
    if (is_bare) {
        if (std::ranges::any_of(all.begin(), first,
                                [](const CToken& token) { return token.text != CSource::include_mark; })) {
            source.fail(first->line, "expected an array of C, as in `const Collision NAME[] = {`; only C is read");
        }
        arrays.push_back({.body = {first, all.end()}});
    }
    if (arrays.empty()) {
        throw Error(fmt::format("{}: no collision data outside comments and conditionals{}", source.path().string(),
                                source.open_names().empty() ? "" : "; " + taken_as_undefined(source)));
    }
    if (arrays.size() > most_arrays) {
        source.fail(arrays[most_arrays].body.front().line, fmt::format("past the limit of {} arrays", most_arrays));
    }
    return arrays;
}

std::size_t choose_array(const std::filesystem::path& path, const std::vector<std::string_view>& names,
                         std::string_view wanted, const LevelScripts& scripts) {
    std::vector<std::size_t> fitting;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (wanted.empty() ? names.size() == 1 || scripts.has_area_with(names[i]) : names[i] == wanted) {
            fitting.push_back(i);
        }
    }
    if (fitting.size() == 1) {
        return fitting.front();
    }
    if (wanted.empty()) {
        throw Error(fmt::format("{}: holds {} arrays; choose one with --level: {}", path.string(), names.size(),
                                fmt::join(names, ", ")));
    }
    throw Error(fmt::format("{}: {}", path.string(),
                            !fitting.empty()        ? "more than one array is named " + in_quotes(wanted)
                            : names.front().empty() ? "--level names an array, and this file is a bare list of macros"
                                                    : unknown_name("array", wanted, names)));
}

}  // namespace

DrawnMesh read_collision_source(const std::filesystem::path& path, std::string_view text, const MeshOptions& options) {
    const CSource source(path, text);
    const std::vector<CArray> arrays = collision_arrays(source);
    const std::vector<std::string_view> names = names_of(arrays);
    const LevelScripts scripts(path, text, names);
    const CArray& array = arrays[choose_array(path, names, options.level, scripts)];

    DrawnMesh drawn = ArrayReader(source, array.body, options).read();
    drawn.in_game_units = options.scale.value_or(1) == 1;
    drawn.about = array.name.empty() ? path.filename().string() : std::string(array.name);
    if (options.level.empty()) {
        drawn.losses.add("the area's array is imported; --level chooses one of the others", "array", arrays.size() - 1);
    }
    if (!source.open_names().empty()) {
        drawn.warnings.push_back(taken_as_undefined(source));
    }
    const auto [terrain, doubt] = scripts.terrain_of(array.name);
    drawn.mesh.terrain = terrain.value_or(port::Terrain::grass);
    if (!terrain) {
        drawn.about += "; no level script gave its terrain type, so it is grass";
    }
    if (!doubt.empty()) {
        drawn.warnings.push_back(fmt::format(R"(the terrain type is {}: {}. To change it, set "terrain" in the world)",
                                             terrain ? "ambiguous" : "not known, and is taken as grass", doubt));
    }
    return drawn;
}

}  // namespace lockstep::games::sm64
