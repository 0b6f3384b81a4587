#include "check/playback.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "formats/movies/controller.hpp"
#include "formats/trace_file.hpp"
#include "random_play.hpp"
#include "sides/sides.hpp"

namespace lockstep {

Playback::Playback(const Scenario& scenario, Player& player)
    : scenario_(scenario), player_(player), run_(scenario.inputs.begin()) {
    restart(scenario.start);
    skip_spent_runs();
}

void Playback::restart(std::span<const Value> state) {
    now_ = {{}, {state.begin(), state.end()}};
    has_scene_ = !scene_.data;
    player_.start(now_.state);
    player_.read(now_.state);
}

void Playback::skip_spent_runs() {
    for (; run_ != scenario_.inputs.end() && played_of_run_ == run_->frames; ++run_) {
        played_of_run_ = 0;
    }
}

void Playback::pass() {
    input_ = run_->input;
    outside_ = nullptr;
    settings_ = {};
    if (const Circumstances* around = run_->around.get()) {
        outside_ = around->outside.empty() ? nullptr : &around->outside;
        if (played_of_run_ == 0) {
            settings_ = around->set;
            has_scene_ = has_scene_ && !around->scene.data;
            scene_ = around->scene.data ? around->scene : scene_;
        }
    }
    ++frame_;
    ++played_of_run_;
    skip_spent_runs();
}

bool Playback::apply_settings(Values& state) const {
    if (settings_.empty()) {
        return false;
    }
    for (const auto& [slot, value] : settings_) {
        state[slot] = value;
    }
    make_valid(*scenario_.game, in_scene(*scenario_.game, scenario_.world, scene_), state);
    return true;
}

void Playback::step(std::vector<std::string>* why) {
    pass();
    if (was_outside()) {
        now_.outcome = {exits::out_of_scope, "the real game did what the model lacks: " + *outside_};
        return;
    }
    if (frame_ == lacking_frame_) {
        now_.outcome = {exits::out_of_scope, fmt::format("the port lacks the {}, which this frame needs", lack_)};
        return;
    }
    if (apply_settings(now_.state)) {
        restart(now_.state);
    }
    if (!std::exchange(has_scene_, true)) {
        player_.set_scene(scene_);
    }
    now_.outcome = player_.step(input_, why);
    if (now_.outcome.completed()) {
        player_.read(now_.state);
    }
}

void Playback::keep_within_player() {
    if (!scenario_.game->features) {
        return;
    }
    const auto player = entered(scenario_.game->reference_player(), scenario_.world);
    Playback reference(scenario_, *player);
    Values before;
    while (lack_.empty() && !reference.over()) {
        before = reference.now().state;
        reference.step();
        reference.apply_settings(before);
        if (reference.now().outcome.exit != exits::out_of_scope) {
            lack_ = player_.lack(reference.scene(), before, reference.last_input());
        }
    }
    lacking_frame_ = lack_.empty() ? 0 : reference.frame();
}

std::vector<bool> frames_without_camera(const Scenario& scenario) {
    const Game& game = *scenario.game;
    std::vector<bool> ignores(scenario.frames());
    if (game.controller->ignores_camera == nullptr) {
        return ignores;
    }
    const auto player = entered(game.reference_player(), scenario.world);
    // It plays on past a frame that stops, since a scenario from a movie then sets the state afresh.
    for (Playback playback(scenario, *player); !playback.out_of_inputs();) {
        Values before = playback.now().state;
        playback.step();
        playback.apply_settings(before);
        Values after = playback.now().state;
        ignores[playback.frame() - 1] = game.controller->ignores_camera({game.fields, before}, {game.fields, after});
    }
    return ignores;
}

World world_on_frame(const Scenario& scenario, std::size_t frame) {
    Scene last;
    for (auto run = scenario.inputs.begin(); run != scenario.inputs.end() && frame != 0; ++run) {
        last = run->circumstances().scene.data ? run->circumstances().scene : last;
        frame -= std::min(frame, run->frames);
    }
    return in_scene(*scenario.game, scenario.world, last);
}

void write_trace(const Fields& fields, Playback& playback, std::vector<std::size_t> columns,
                 const std::function<void(const std::string&)>& write) {
    // Only its first frame shows which fields a port reports.
    const Values start = playback.now().state;
    if (!playback.over()) {
        playback.step();
    }
    std::erase_if(columns, [&](std::size_t slot) { return !playback.now().outcome.reports(slot); });
    write(trace_header(fields, columns) + trace_row(fields, columns, 0, start));
    if (playback.frame() != 0 && playback.now().outcome.completed()) {
        play_rows(playback, [&] { write(trace_row(fields, columns, playback.frame(), playback.now().state)); });
    }
}

std::string record_trace(const Scenario& scenario, Player& player, std::span<const std::size_t> columns) {
    Playback playback(scenario, player);
    playback.keep_within_player();
    std::string text;
    write_trace(scenario.game->fields, playback, {columns.begin(), columns.end()}, [&](const std::string& lines) {
        if (text.size() + lines.size() > largest_trace) {
            throw Error(fmt::format("with frame {}, the trace would be {}", playback.frame(), past_largest_trace));
        }
        text += lines;
    });
    return text;
}

}  // namespace lockstep
