#include "sides/serve.hpp"

#include <istream>
#include <ostream>
#include <set>

#include <fmt/format.h>

#include "formats/state_json.hpp"
#include "formats/world_file.hpp"
#include "port/envelope.hpp"
#include "port/process.hpp"
#include "sides/repertoire.hpp"

namespace lockstep {
namespace {

/// From one hello to the next.
class Conversation {
public:
    Conversation(SideChoice& choice, const Game& game) : choice_(choice), game_(game) {}

    std::string hello() {
        Json names = Json::array();
        for (const Routine& routine : game_.routines) {
            if (choice_.lack(game_, routine).empty()) {
                names.push_back(routine.name);
            }
        }
        Json reply{{"routines", names}};
        if (game_.features) {
            reply["groups"] = reply["kinds"] = Json::array({Declaration::everything});
            // Code that plays no frames cannot be made to round as another console does.
            if (!choice_.lack(game_, game_.frame()).empty()) {
                reply["kinds"] = game_.features->names(game_.features->where(
                    [](const Feature& one) { return one.sort == Feature::Sort::kind && one.name != "wii_vc"; }));
            }
        }
        if (game_.read_scene) {
            reply["scenes"] = true;
        }
        return json_line(reply);
    }

    std::string world(const JsonNode& request) {
        world_ = read_world(game_, std::filesystem::path(request["path"].text()));
        prepared_.clear();
        entered_ = false;
        scene_.reset();
        state_.clear();
        return json_line(Json::object());
    }

    std::string scene(const JsonNode& request) {
        if (!game_.read_scene) {
            throw Error(game_.name + " has no scenes");
        }
        scene_ = game_.read_scene(request["scene"], world_for(game_.frame()));
        if (!state_.empty()) {
            player_->set_scene(*scene_);
        }
        return json_line(Json::object());
    }

    std::string call(const JsonNode& request) {
        const Routine& routine = game_.routine(request["routine"].text());
        if (routine.is_frame()) {
            throw Error(R"(frames are played with "start" and "step", not "call")");
        }
        const World world = world_for(routine);
        Values state = read_call_state(routine, world, request["state"]);
        std::unique_ptr<Caller>& caller = callers_[&routine];
        if (!caller) {
            caller = choice_.require(game_, routine).caller(routine);
        }
        if (!prepared_.contains(&routine)) {
            caller->prepare(world, 1);
            prepared_.insert(&routine);
        }
        const Outcome outcome = caller->call(state);
        return result_json(routine, state, outcome);
    }

    std::string start(const JsonNode& request) {
        state_.clear();
        const World world = world_for(game_.frame());
        Values state = scene_ ? state_in_scene(world, request) : read_start(game_, world, request, "state");
        if (!player_) {
            player_ = choice_.require(game_, game_.frame()).player();
        }
        if (!entered_) {
            player_->enter(world);
            entered_ = true;
        }
        player_->start(state);
        player_->read(state);
        if (scene_) {
            player_->set_scene(*scene_);
        }
        state_ = std::move(state);
        return result_json(game_.frame(), state_, {exits::unstated});
    }

    std::string step(const JsonNode& request) {
        if (state_.empty()) {
            throw Error(R"("start" must come before "step")");
        }
        const Outcome outcome = player_->step(read_input(request["input"], game_), nullptr);
        if (outcome.completed()) {
            player_->read(state_);
        }
        return result_json(game_.frame(), state_, outcome);
    }

private:
    /// It may still name surfaces of the scene before, so it is not held to the world.
    Values state_in_scene(const World& world, const JsonNode& request) const {
        Values state = game_.default_start(world);
        read_state(request["state"], game_.fields, state, Bounds::checked);
        return state;
    }

    std::string result_json(const Routine& routine, std::span<const Value> state, const Outcome& outcome) {
        // The protocol has no place for these, and to drop them would turn a difference into agreement.
        if (!outcome.strays.empty()) {
            throw Error(outcome.strays.front());
        }
        Json reply{{"state", nullptr}};
        if (outcome.exit != exits::unstated) {
            reply["exit"] = outcome.exit;
        }
        if (!outcome.cause.empty()) {
            reply["cause"] = outcome.cause;
        }
        const auto reported = routine.fields.where([&](const Field& field) { return outcome.reports(field.slot); });
        return Envelope(reply).around(writers_.try_emplace(reported, reported).first->second(state));
    }

    World world_for(const Routine& routine) const {
        if (routine.needs_world && !world_.data) {
            throw Error(routine.name + R"( needs a world: send "world" first)");
        }
        return routine.needs_world ? world_ : World();
    }

    SideChoice& choice_;
    const Game& game_;
    World world_;
    std::optional<Scene> scene_;  ///< None for the world's own.
    std::map<std::vector<const Field*>, StateWriter> writers_;
    std::map<const Routine*, std::unique_ptr<Caller>> callers_;
    std::set<const Routine*> prepared_;
    std::unique_ptr<Player> player_;
    bool entered_ = false;
    Values state_;  ///< Empty until a start has been taken.
};

std::string answer(const JsonNode& request, SideChoice& side, std::span<const Game> games,
                   std::optional<Conversation>& talk) {
    const std::string_view op = request["op"].text();
    if (op == "hello") {
        if (const JsonNode version = request["protocol"]; version.integer() != protocol_version) {
            version.fail(fmt::format("this lockstep speaks protocol {}", protocol_version));
        }
        return talk.emplace(side, find_game(games, request["game"].text())).hello();
    }
    static const std::map<std::string_view, std::string (Conversation::*)(const JsonNode&)> operations{
        {"world", &Conversation::world},
        {"scene", &Conversation::scene},
        {"call", &Conversation::call},
        {"start", &Conversation::start},
        {"step", &Conversation::step}};
    const auto operation = operations.find(op);
    if (operation == operations.end()) {
        throw Error(unknown_name("op", op, {"hello", "world", "scene", "call", "start", "step"}));
    }
    if (!talk) {
        throw Error(R"("hello" must come first)");
    }
    return (*talk.*operation->second)(request);
}

}  // namespace

void serve(SideChoice& side, std::span<const Game> games, std::istream& requests, std::ostream& replies) {
    std::optional<Conversation> talk;
    std::string buffer(longest_line + 1, '\0');
    while (requests.getline(buffer.data(), static_cast<std::streamsize>(buffer.size())) && replies) {
        const std::string_view line = buffer.c_str();
        if (line.find_first_not_of(" \t\r") == std::string_view::npos) {
            continue;
        }
        try {
            replies << answer(JsonDocument(line, "the request").root(), side, games, talk);
        } catch (const Skipped& skipped) {
            replies << json_line({{"skip", skipped.what()}});
        } catch (const Error& error) {
            replies << json_line({{"error", error.what()}});
        }
        replies << std::endl;
    }
    if (replies && !requests.eof()) {
        throw Error("a request is longer than the limit of 16 MiB a line");
    }
}

}  // namespace lockstep
