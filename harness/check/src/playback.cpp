#include "check/playback.hpp"

#include "formats/trace_file.hpp"

namespace lockstep {

Playback::Playback(const Scenario& scenario, Player& player)
    : scenario_(scenario), player_(player), run_(scenario.inputs.begin()), now_{{}, scenario.start} {
    player_.start(scenario.start);
    player_.read(now_.state);
    skip_spent_runs();
}

void Playback::skip_spent_runs() {
    for (; run_ != scenario_.inputs.end() && played_of_run_ == run_->frames; ++run_) {
        played_of_run_ = 0;
    }
}

void Playback::step(std::vector<std::string>* why) {
    input_ = run_->input;
    now_.outcome = player_.step(input_, why);
    if (now_.outcome.completed()) {
        player_.read(now_.state);
    }
    ++frame_;
    ++played_of_run_;
    skip_spent_runs();
}

std::string record_trace(const Scenario& scenario, const Side& side, std::span<const std::size_t> columns) {
    const Fields& fields = scenario.game->fields;
    const auto player = side.player();
    player->enter(scenario.world);
    std::string text = trace_header(fields, columns);
    Playback playback(scenario, *player);
    play_rows(playback, [&] { text += trace_row(fields, columns, playback.frame(), playback.now().state); });
    return text;
}

}  // namespace lockstep
