#include "sides/sides.hpp"

namespace lockstep {
namespace {

class ReferenceSide final : public Side {
public:
    explicit ReferenceSide(const Game& game) : game_(game) {}

    std::string name() const override { return "reference"; }
    bool has(const Routine& /*routine*/) const override { return true; }
    bool is_reference() const override { return true; }
    std::unique_ptr<Caller> caller(const Routine& routine) const override { return routine.reference(game_, routine); }
    std::unique_ptr<Player> player() const override { return game_.reference_player(); }

private:
    const Game& game_;
};

}  // namespace

std::unique_ptr<Side> reference_side(const Game& game) {
    return std::make_unique<ReferenceSide>(game);
}

}  // namespace lockstep
