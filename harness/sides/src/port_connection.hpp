// lockstep's end of the port protocol.
#pragma once

#include <filesystem>

#include "formats/json.hpp"
#include "formats/state_json.hpp"
#include "model/game.hpp"
#include "port_process.hpp"

namespace lockstep {

class PortConnection {
public:
    /// Starts the process and says hello.
    PortConnection(const Game& game, const std::string& name, std::vector<std::string> words,
                   std::chrono::seconds deadline);
    PortConnection(const PortConnection&) = delete;
    PortConnection& operator=(const PortConnection&) = delete;
    ~PortConnection();

    bool running() const { return process_.running(); }
    const std::vector<std::string>& routines() const { return routines_; }
    /// The error with which it answered hello, if it did.
    const std::string& refusal() const { return refusal_; }
    Floats floats() const { return floats_; }

    /// Does nothing for an empty world, or the one that it has. Throws Skipped if the port declines it.
    void use_world(const World& world);

    using OnReply = std::function<void(std::size_t request, const JsonNode& reply)>;

    /// A reply with `error` is an Error.
    void ask(std::span<const std::string> requests, const OnReply& on_reply);
    /// For a request that the port may answer with `skip`, which is thrown as Skipped.
    void offer(const std::string& request, const std::function<void(const JsonNode&)>& on_reply);

private:
    std::filesystem::path file_of(const World& world);

    const Game& game_;
    PortProcess process_;
    std::vector<std::string> routines_;
    std::string refusal_;
    Floats floats_ = Floats::as_numbers;
    World world_;
    std::filesystem::path temporary_folder_;
    std::optional<Leftover> world_file_;
    std::size_t worlds_written_ = 0;
};

}  // namespace lockstep
