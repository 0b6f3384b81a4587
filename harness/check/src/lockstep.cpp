#include "check/lockstep.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "formats/logged_value.hpp"
#include "model/features.hpp"

namespace lockstep {

Lockstep::Lockstep(Rows& rows, Player& side, Judge& judge, ReferenceExit reference_exit)
    : rows_(rows), side_(side), judge_(judge), reference_exit_(std::move(reference_exit)) {}

Lockstep::Lockstep(const Scenario& scenario, const Players& players)
    : own_rows_(std::in_place, scenario, players.original),
      rows_(*own_rows_),
      side_(players.port),
      judge_(players.judge),
      reference_exit_(players.reference_exit) {}

/// Rows are read ahead only as far as the side wants them. With deviations, any verdict may call for a restart.
bool Lockstep::read_batch() {
    const std::size_t wanted = judge_.may_excuse() ? 1 : side_.batch_size();
    std::size_t count = 0;
    for (; count < wanted; ++count) {
        batch_.resize(std::max(batch_.size(), count + 1));
        Entry& entry = batch_[count];
        if (!rows_.next(entry.row)) {
            break;
        }
        const Row& row = entry.row;
        entry.lack = row.frame == 0 || row.input ? side_.lack(row.scene, state_before(count), row.input) : "";
        if (!entry.lack.empty() && row.frame != 0) {
            rows_.abandon();
        }
    }
    batch_size_ = count;
    at_ = 0;
    return count != 0;
}

/// Until the batch's first row has been judged.
const Values& Lockstep::state_before(std::size_t index) const {
    const Row& row = batch_[index].row;
    if (!row.from.empty() || row.frame == 0) {
        return row.from.empty() ? row.result.state : row.from;
    }
    return index == 0 ? original_.state : batch_[index - 1].row.result.state;
}

std::size_t Lockstep::add_turn(const std::optional<Input>& input, const Scene& scene, const Values& state) {
    turns_.resize(std::max(turns_.size(), turn_count_ + 1));
    Turn& turn = turns_[turn_count_];
    turn.input = input;
    turn.scene = scene;
    if (input) {
        turn.result.state.resize(state.size());
    } else {
        turn.result.state = state;
    }
    turn.played = false;
    turn.declined.reset();
    return turn_count_++;
}

void Lockstep::play_batch() {
    turn_count_ = 0;
    bool runs = running_ && !passing_over_;
    for (std::size_t index = 0; index < batch_size_; ++index) {
        Entry& entry = batch_[index];
        const Row& row = entry.row;
        entry.restarts = row.input && (row.restarts || excused_);
        const bool plays = entry.lack.empty();
        const bool resumes = std::exchange(sat_out_, !plays) && row.input;
        const bool starts = plays && (row.frame == 0 || entry.restarts || resumes);
        runs = plays && (runs || starts);
        entry.start = starts ? add_turn(std::nullopt, row.scene, state_before(index)) : no_turn;
        entry.frame = runs && row.input ? add_turn(row.input, row.scene, row.result.state) : no_turn;
    }
    try {
        side_.play_all(std::span(turns_).first(turn_count_));
    } catch (const Error&) {
        failure_ = std::current_exception();  // An earlier row may differ, and that comes first.
    }
}

/// Follows the side through a turn that it was due to play.
void Lockstep::take_turn(std::size_t index) {
    const Turn& turn = turns_[index];
    played_ = turn.played ? &turn.result : nullptr;
    running_ = turn.played && turn.result.outcome.goes_on();
    declined_ = turn.declined;
    if (!turn.played && !turn.declined) {
        std::rethrow_exception(failure_ ? failure_ : std::make_exception_ptr(std::logic_error("a turn was left out")));
    }
}

/// The original stands in for the side, so that the rows go on or end as they would for a side that has everything.
Verdict Lockstep::weigh_lack() {
    const Row& now = row();
    port_ = now.ended ? Result() : original_;
    side_has_row_ = true;
    running_ = excused_ = false;
    declined_.reset();
    if (now.outside || !now.stops.empty() || original_.outcome.exit == exits::out_of_scope) {
        return Verdict::apart;
    }
    if (now.ended) {
        return Verdict::differ;
    }
    if (now.frame != 0) {
        judge_.count_lacking(lack());
    }
    return Verdict::lacking;
}

Verdict Lockstep::weigh() {
    const Row& now = row();
    if (!lack().empty() && !ended_too_soon_) {
        return weigh_lack();
    }
    if (declined_ && (now.frame == 0 || now.input)) {
        return Verdict::declined;
    }
    side_has_row_ = played_ != nullptr && !ended_too_soon_;
    if (!side_has_row_) {
        port_.outcome = {ended, now.input ? fmt::format("the frame before took the exit {}", last_exit_)
                                          : "the scenario has no more inputs"};
        return Verdict::differ;
    }
    port_ = *played_;
    for (const Field* field : now.with_unmodelled_bits) {
        port_.state[field->slot] = UnmodelledBits().drop(*field, port_.state[field->slot]);
    }
    if (now.outside || std::ranges::count(now.stops, port_.outcome.exit) != 0) {
        return Verdict::apart;
    }
    if (now.ended) {
        return Verdict::differ;
    }
    if (!now.has_exit && port_.outcome.completed()) {
        original_.outcome.exit = port_.outcome.exit;
    }
    judge_.set_in_step(now.in_step);
    if (now.frame == 0) {
        return judge_.start(original_, port_);
    }
    const bool asks = reference_exit_ && original_.outcome.exit != port_.outcome.exit;
    const Verdict verdict = judge_(before_, original_, port_, asks ? reference_exit_(before_, now, port_) : "");
    excused_ = judge_.excused();
    return verdict;
}

/// To the next row that is to be judged, with the side's turns for it played.
bool Lockstep::advance() {
    do {
        if (++at_ >= batch_size_ && failure_) {  // No turn has shown it.
            --at_;
            std::rethrow_exception(failure_);
        }
        if (at_ >= batch_size_ && !read_batch()) {
            return false;
        }
        // Where the original has ended, only a side that goes on has anything to answer for.
        if (row().ended && !port_.outcome.goes_on() && !(passing_over_ && row().restarts)) {
            return false;
        }
        if (at_ == 0) {
            play_batch();
        }
    } while (passing_over_ && row().input && !batch_[at_].restarts);
    return true;
}

bool Lockstep::next() {
    if (!advance()) {
        return false;
    }
    const auto& [now, start, frame, lack, restarts] = batch_[at_];
    before_.swap(original_.state);
    original_ = now.result;
    if (now.restarts && !now.from.empty()) {
        before_ = now.from;
    }
    if (now.frame == 0) {
        before_.clear();
        excused_ = ended_too_soon_ = false;
    }
    passing_over_ = false;
    played_ = nullptr;
    if (start != no_turn && !ended_too_soon_) {
        take_turn(start);
    }
    if (frame != no_turn && running_) {
        take_turn(frame);
    }
    verdict_ = weigh();

    const Outcome& outcome = played_ != nullptr ? played_->outcome : port_.outcome;
    last_exit_ = played_ != nullptr ? outcome.exit : last_exit_;
    // A restart does not hide that the side ended a run which the rows go on with.
    ended_too_soon_ = played_ != nullptr && outcome.completed() && !running_ && !excused_ && verdict_ != Verdict::apart;
    // An original that names no exits has ended if the side has.
    passing_over_ = verdict_ == Verdict::apart || (now.result.outcome.exit == exits::unstated &&
                                                   verdict_ == Verdict::agree && !original_.outcome.goes_on());
    excused_ = excused_ && !passing_over_;
    if (passing_over_ && at_ + 1 == batch_size_) {
        rows_.abandon();
    }
    return true;
}

bool Lockstep::find_difference() {
    while (next()) {
        if (verdict_ == Verdict::declined) {
            throw Skipped(reason());
        }
        if (verdict_ == Verdict::differ) {
            return true;
        }
    }
    return false;
}

std::vector<std::size_t> Lockstep::differing_slots() const {
    return side_has_row_ && !row().ended ? lockstep::differing_slots(original_, port_) : std::vector<std::size_t>();
}

Difference Lockstep::difference(const Game& game, const World& world) const {
    if (row().ended || !side_has_row_) {
        const auto unless_it_goes_on = [](const Outcome& outcome, bool has_row) {
            return has_row && outcome.completed() ? Ending() : Ending{std::string(outcome.exit), outcome.cause};
        };
        return {.frame = row().frame,
                .original = row().ended ? unless_it_goes_on(original_.outcome, false) : Ending(),
                .port = unless_it_goes_on(port_.outcome, side_has_row_)};
    }
    Difference difference = difference_between(game.fields, before_, original_, port_);
    difference.frame = row().frame;
    difference.input = json_of(game, row().input.value_or(Input()));
    if (row().input) {
        difference.kinds = kinds_bearing(game, world, row().scene, before_, *row().input);
    }
    return difference;
}

}  // namespace lockstep
