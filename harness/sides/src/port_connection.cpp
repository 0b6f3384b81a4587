#include "port_connection.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <fmt/format.h>

#include "formats/file.hpp"
#include "formats/world_file.hpp"

namespace lockstep {
namespace {

void parse_reply(std::string_view line, const std::function<void(const JsonNode&)>& use) {
    if (const std::size_t first = line.find_first_not_of(" \t");
        first == std::string_view::npos || line[first] != '{') {
        throw Error("the reply is not a JSON object. A port's logs belong on standard error");
    }
    use(JsonDocument(line, "the reply").root());
}

}  // namespace

PortConnection::PortConnection(const Game& game, const std::string& name, std::vector<std::string> words,
                               std::chrono::seconds deadline)
    : game_(game), process_(name, std::move(words), deadline) {
    const auto on_hello = [this](const JsonNode& reply) {
        if (const auto error = reply.find("error")) {
            refusal_ = error->text();
            return;
        }
        for (const JsonNode& routine : reply["routines"].items()) {
            routines_.emplace_back(routine.text());
        }
        if (const auto floats = reply.find("floats")) {
            if (floats->text() != "bits") {
                floats->fail(R"(expected "bits", or no such key)");
            }
            floats_ = Floats::as_bits;
        }
    };
    const std::string hello =
        fmt::format(R"({{"op": "hello", "protocol": {}, "game": {}}})", protocol_version, json_string(game.name));
    process_.exchange({&hello, 1}, [&](std::size_t, std::string_view line) { parse_reply(line, on_hello); });
}

PortConnection::~PortConnection() {
    const Uninterrupted whole;
    std::error_code ignored;
    std::filesystem::remove_all(temporary_folder_, ignored);
}

void PortConnection::ask(std::span<const std::string> requests, const OnReply& on_reply) {
    process_.exchange(requests, [&](std::size_t request, std::string_view line) {
        parse_reply(line, [&](const JsonNode& reply) {
            if (const auto error = reply.find("error")) {
                throw Error(fmt::format("the port reports an error: {:.1000}", error->text()));
            }
            on_reply(request, reply);
        });
    });
}

void PortConnection::offer(const std::string& request, const std::function<void(const JsonNode&)>& on_reply) {
    std::optional<std::string> reason;
    ask({&request, 1}, [&](std::size_t, const JsonNode& reply) {
        if (const auto skip = reply.find("skip")) {
            reason = skip->text();
        } else {
            on_reply(reply);
        }
    });
    if (reason) {
        throw Skipped(*reason);
    }
}

/// Each generated world gets a name of its own, since a port may remember worlds by their paths.
std::filesystem::path PortConnection::file_of(const World& world) {
    if (!world.path.empty()) {
        return std::filesystem::canonical(world.path);
    }
    const std::string text = world_text(game_, world);
    const Uninterrupted whole;
    if (temporary_folder_.empty()) {
        std::string folder = std::filesystem::absolute(std::filesystem::temp_directory_path() / "lockstep-XXXXXX");
        if (mkdtemp(folder.data()) == nullptr) {
            throw Error(fmt::format("{}: cannot make a folder for generated worlds: {}", folder, std::strerror(errno)));
        }
        temporary_folder_ = folder;
    }
    const auto numbered = [&] { return temporary_folder_ / fmt::format("world-{}.json", worlds_written_); };
    std::filesystem::remove(numbered());
    ++worlds_written_;
    world_file_.emplace(numbered());
    write_file(numbered(), text);
    return numbered();
}

void PortConnection::use_world(const World& world) {
    if (!world.data || world.data == world_.data) {
        return;
    }
    world_ = {};
    const std::string level = world.level.empty() ? "" : R"(, "level": )" + json_string(world.level);
    offer(fmt::format(R"({{"op": "world", "path": {}{}}})", json_string(file_of(world).string()), level),
          [](const JsonNode&) {});
    world_ = world;
}

}  // namespace lockstep
