// Watches a frame of the whole game for Mario's update, and for whatever befalls him that the reference lacks.
#pragma once

#include "environment_reader.hpp"
#include "scene_reader.hpp"
#include "sides/whole_game.hpp"

namespace lockstep::games::sm64 {

/// A cause is either an action that was seen to run, or a routine that was seen to change one of his fields.
class UpdateWatcher {
public:
    /// The console must not play once this is gone.
    explicit UpdateWatcher(GameConsole& console);
    UpdateWatcher(const UpdateWatcher&) = delete;
    UpdateWatcher& operator=(const UpdateWatcher&) = delete;

    /// As GameConsole::play. Frames that are played in another way are not watched.
    Outcome play(const movies::Pad& pad, std::optional<PlayerUpdate>& update);

private:
    enum class Phase { idle, before_update, in_update, after_update };

    void watch(const Symbol& routine, std::function<void()> entered,
               const std::function<void(std::uint32_t)>& returned = {});
    void watch_modelled(const Symbol& routine, const std::function<void()>& entered = {},
                        const std::function<void()>& returned = {});
    void watch_surroundings();
    void watch_movers();

    void begin_update();
    void begin_action();
    void end_update();
    void finish_frame(const Outcome& outcome);

    /// Whether any field has changed since this was last asked, beside those that the game loop itself writes.
    bool changed();
    /// The first of a frame stands. An empty one is none.
    void note(std::string_view cause);
    void blame_objects();

    GameConsole& console_;
    GameRam ram_;
    const Game& game_;
    SceneReader scenes_;
    EnvironmentReader surroundings_;
    std::optional<Variable> meets_intangible_floors_;
    bool knows_swimming_variables_;

    Phase phase_ = Phase::idle;
    PlayerUpdate update_;
    Values last_seen_;
    port::Action last_run_{};  ///< Of the actions in his update, this is the one that spends the frame.
    u16 last_animated_ = 0;
    i16 area_before_warp_ = 0;
    bool within_push_ = false;
};

}  // namespace lockstep::games::sm64
