// A search on disk. It holds moves and no states, so it does not depend on how a release or a host lays those out.
#pragma once

#include "strategy.hpp"

namespace lockstep::search {

/// Frames played.
struct Effort {
    std::uint64_t steps = 0;
    std::uint64_t at_first_route = 0;
};

class Checkpoint {
public:
    explicit Checkpoint(Problem& problem);

    using Strategies = std::span<const std::unique_ptr<Strategy>>;

    void save(const Best& best, const Effort& effort, Strategies strategies) const;
    /// False if there is no file. Throws Error if it is damaged, or of another search. It adds to the problem's
    /// moves, which must be only its choices so far.
    bool load(Best& best, Effort& effort, Strategies strategies) const;

private:
    void check_question(RecordReader& record) const;
    void read_given_inputs(RecordReader& record) const;
    Best read_best(RecordReader& record) const;

    Problem& problem_;
    std::vector<std::pair<std::string, std::string>> question_;  ///< What must be the same to resume.
};

}  // namespace lockstep::search
