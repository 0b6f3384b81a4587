// Plays a scenario on one side, a frame at a time.
#pragma once

#include "check/difference.hpp"
#include "model/scenario.hpp"

namespace lockstep {

inline std::unique_ptr<Player> entered(std::unique_ptr<Player> player, const World& world) {
    player->enter(world);
    return player;
}

class Playback {
public:
    /// The player has entered the scenario's world. Afterwards now() is row 0.
    Playback(const Scenario& scenario, Player& player);

    /// The inputs have run out, or the last frame took any exit but `return`.
    bool over() const { return out_of_inputs() || !now_.outcome.goes_on(); }
    bool out_of_inputs() const { return run_ == scenario_.inputs.end(); }
    void step(std::vector<std::string>* why = nullptr);
    /// Uses up a frame's input without playing it.
    void pass();
    /// Goes on with the same inputs from another state.
    void restart(std::span<const Value> state);

    /// From now on, the first frame that needs what the player lacks is out of scope. The reference tells which that
    /// is.
    void keep_within_player();

    std::size_t frame() const { return frame_; }
    const Input& last_input() const { return input_; }
    /// Of the last frame. Empty for the world's own.
    const Scene& scene() const { return scene_; }
    /// Whether the scenario says that the real game left the model on the last frame, which is then out of scope.
    bool was_outside() const { return outside_ != nullptr; }
    /// Makes of the row before the last frame what that frame started from. Returns false if it is the same.
    bool apply_settings(Values& state) const;
    /// After a frame that did not complete, the state is still that of the row before.
    const Result& now() const { return now_; }

private:
    void skip_spent_runs();

    const Scenario& scenario_;
    Player& player_;
    std::vector<InputRun>::const_iterator run_;
    std::size_t played_of_run_ = 0;
    std::size_t frame_ = 0;
    Input input_;
    Scene scene_;
    bool has_scene_ = true;  ///< The player has been given it.
    const std::string* outside_ = nullptr;
    std::span<const std::pair<std::size_t, Value>> settings_;
    std::size_t lacking_frame_ = 0;
    std::string lack_;
    Result now_;
};

/// Its world in the scene that frame is played in. For frame 0 that is the world's own.
World world_on_frame(const Scenario& scenario, std::size_t frame);

/// For each of its frames, as Controller::ignores_camera says of the reference's play.
std::vector<bool> frames_without_camera(const Scenario& scenario);

/// Plays to the end, calling `on_row` at the start and after each frame that completes.
void play_rows(Playback& playback, const auto& on_row) {
    on_row();
    while (!playback.over()) {
        playback.step();
        if (playback.now().outcome.completed()) {
            on_row();
        }
    }
}

/// Plays from row 0 to the end, handing over the trace a line at a time. It has those `columns` that the side reports.
void write_trace(const Fields& fields, Playback& playback, std::vector<std::size_t> columns,
                 const std::function<void(const std::string&)>& write);

/// The trace as far as it goes.
std::string record_trace(const Scenario& scenario, Player& player, std::span<const std::size_t> columns);
inline std::string record_trace(const Scenario& scenario, const Side& side, std::span<const std::size_t> columns) {
    return record_trace(scenario, *entered(side.player(), scenario.world), columns);
}

}  // namespace lockstep
