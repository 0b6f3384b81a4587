#include "check/playback.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "formats/trace_file.hpp"

namespace lockstep {

Playback::Playback(const Scenario& scenario, Player& player)
    : scenario_(scenario), player_(player), run_(scenario.inputs.begin()) {
    restart(scenario.start);
    skip_spent_runs();
}

void Playback::restart(std::span<const Value> state) {
    now_ = {{}, {state.begin(), state.end()}};
    has_scene_ = !scene_.data;
    player_.start(state);
    player_.read(now_.state);
}

void Playback::skip_spent_runs() {
    for (; run_ != scenario_.inputs.end() && played_of_run_ == run_->frames; ++run_) {
        played_of_run_ = 0;
    }
}

void Playback::pass() {
    input_ = run_->input;
    was_outside_ = !run_->outside.empty();
    if (played_of_run_ == 0 && run_->scene.data) {
        scene_ = run_->scene;
        has_scene_ = false;
    }
    ++frame_;
    ++played_of_run_;
    skip_spent_runs();
}

void Playback::step(std::vector<std::string>* why) {
    pass();
    if (!std::exchange(has_scene_, true)) {
        player_.set_scene(scene_);
    }
    now_.outcome = player_.step(input_, why);
    if (now_.outcome.completed()) {
        player_.read(now_.state);
    }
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
