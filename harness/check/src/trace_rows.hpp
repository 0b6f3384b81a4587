// A trace file as rows. The reference plays along, and supplies what is no column.
#pragma once

#include <exception>

#include "check/judge.hpp"
#include "check/rows.hpp"
#include "first_release_end.hpp"
#include "formats/trace_file.hpp"

namespace lockstep {

class TraceRows final : public Rows {
public:
    /// Tells the judge what the trace lacks. With `each_frame`, every row restarts the side.
    TraceRows(const Scenario& scenario, const std::filesystem::path& path, const Side& side, Judge& judge,
              bool each_frame);

    bool next(Row& row) override;

    std::span<const std::size_t> columns() const { return trace_.columns(); }
    /// The slots that no trace shows, and in which the side is held to the reference.
    std::span<const std::size_t> hidden() const { return hidden_; }

    /// Reads the rest, and names what the trace has and the game does not, or the other way round.
    /// Throws Error if it is damaged anywhere, since it is then no verdict on a side.
    std::vector<std::string> finish();

private:
    void read_ahead();
    void fill_in(Row& row, const Outcome& modelled);

    const Scenario& scenario_;
    bool each_frame_;
    TraceReader trace_;
    std::unique_ptr<Player> player_;
    Playback reference_;
    std::vector<std::size_t> hidden_;
    std::vector<std::string> missing_;

    std::size_t frame_ = 0;
    Values ahead_;  ///< The next row. Only its columns mean anything.
    bool has_more_ = true;
    std::exception_ptr damage_;
    Values from_;
    bool ended_ = false;
    bool in_step_ = true;
    FirstReleaseEnd first_release_end_{scenario_};
};

}  // namespace lockstep
