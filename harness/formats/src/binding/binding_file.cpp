#include "formats/binding_file.hpp"

#include <limits>

#include <fmt/ranges.h>

#include "binding/tables.hpp"

namespace lockstep {
namespace {

constexpr std::int64_t binding_format = 1;

void check_version(const TomlNode& root) {
    const TomlNode& format = root["format"];
    if (const std::int64_t given = format.integer(0, std::numeric_limits<int>::max()); given != binding_format) {
        format.fail(fmt::format("this lockstep reads format {}, not {}", binding_format, given));
    }
}

}  // namespace

Game read_binding_file(const std::filesystem::path& path, BindingUse use) {
    using namespace binding_file;
    const TomlNode root = TomlNode::read(path);
    // A later format may have other keys.
    if (root.find("format") != nullptr) {
        check_version(root);
    }
    root.allow_only({"format", "name", "cpu", "constant", "in", "memory", "fields", "routines"});
    check_version(root);

    Game game{.name = checked_name(root["name"], root["name"].text()), .binding_file = path};
    const auto binding = std::make_shared<Binding>();
    Program program(root, path.parent_path(), *binding);
    if (const TomlNode* input = root.find("in")) {
        if (binding->cpu != cpu::Kind::z80) {
            input->fail("only the Z80 has ports");
        }
        binding->port_input = static_cast<std::uint8_t>(input->integer(0, 0xFF));
    }
    game.title = fmt::format("the {} program that {} binds", program.architecture().name, path.string());
    game.follows = fmt::format("its own {} code, in {}", program.architecture().name, fmt::join(program.files(), ", "));
    if (const std::vector<std::string_view> left_out = program.left_out(); !left_out.empty()) {
        game.follows += fmt::format(", less the overlays {:.200}", fmt::to_string(fmt::join(left_out, ", ")));
    }

    std::vector<DeclaredField> fields;
    for (const TomlNode& field : root.members_of("fields")) {
        fields.push_back(read_field(field, program));
    }
    for (const TomlNode& table : root["routines"].members()) {
        game.routines.push_back(read_routine(table, program, fields, use, *binding));
    }
    for (const DeclaredField& field : fields) {
        if (field.location.kind == Location::Kind::memory) {
            program.note_variable(field.location.at);
        }
    }
    if (game.routines.empty()) {
        root["routines"].fail("there is none; each is a table such as [routines.fall]");
    }
    game.stub = [binding] { return std::shared_ptr<const Binding>(binding); };
    return game;
}

const Game& BindingFiles::game(const std::filesystem::path& path) {
    std::error_code ignored;  // Reading the file says what is wrong with its path.
    const std::filesystem::path key = std::filesystem::weakly_canonical(path, ignored);
    const std::scoped_lock lock(mutex_);
    if (!games_.contains(key)) {
        games_.emplace(key, read_binding_file(path, use_));
    }
    return games_.at(key);
}

}  // namespace lockstep
