// Derives witnesses again from another side's answers.
#include <fmt/format.h>

#include "lockstep/sm64/routines.hpp"
#include "sm64/scan/definitions.hpp"
#include "sm64/scan/scans.hpp"

namespace lockstep::scan {
namespace {

using sm64::SurfaceHit;
using sm64::Vec3;

/// The side does not bear the witness out.
struct Refuted : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// One call of a routine, which takes a position among its fields.
class Call {
public:
    Call(const Routine& routine, Caller& caller, const Vec3& pos)
        : routine_(routine), caller_(caller), values_(routine_.fields.initial_values()) {
        set("", pos);
    }

    StateView state() { return {routine_.fields, values_}; }

    void set(const std::string& prefix, const Vec3& pos) {
        state().set_real(prefix + "x", pos.x.value());
        state().set_real(prefix + "y", pos.y.value());
        state().set_real(prefix + "z", pos.z.value());
    }

    void run() {
        outcome_ = caller_.call(values_);
        if (!outcome_.completed()) {
            throw Refuted(fmt::format("{} ends in {}: {}", routine_.name, outcome_.exit, outcome_.cause));
        }
        if (!outcome_.strays.empty()) {
            throw Refuted(fmt::format("{}: {}", routine_.name, outcome_.strays.front()));
        }
    }

    Value result(std::string_view name) const {
        const std::size_t slot = routine_.fields.at(name).slot;
        if (!outcome_.reports(slot)) {
            throw Error(fmt::format("--confirm: the port's {} does not report {}", routine_.name, name));
        }
        return values_[slot];
    }

    float real(std::string_view name) const { return to_float(result(name)); }

private:
    const Routine& routine_;
    Caller& caller_;
    Values values_;
    Outcome outcome_;
};

class SideQueries final : public Queries {
public:
    SideQueries(const Game& game, const World& world, const search::Callers& callers)
        : Queries(world.as<sm64::World>()), game_(game), callers_(callers), loaded_(world) {}

    SurfaceHit find_floor(const Vec3& mario, const Vec3& pos) const override { return find("floor", mario, pos); }
    SurfaceHit find_ceil(const Vec3& mario, const Vec3& pos) const override { return find("ceil", mario, pos); }

    Vec3 pushed_by_walls(const Vec3& mario, const Vec3& pos, float offset_y, float radius) const override {
        Call call = prepared("find_wall_collisions", mario, pos);
        call.state().set_real("offset_y", offset_y);
        call.state().set_real("radius", radius);
        call.run();
        return {call.real("x"), pos.y, call.real("z")};
    }

    bool lands_in_place(const Vec3& mario, const Vec3& intended) const {
        Call call = prepared("air_quarter_step", mario, intended);
        call.set("", mario);
        call.set("intended_", intended);
        call.state()["action"] = static_cast<Value>(sm64::Action::freefall);
        // Far below, so that the floor he came from cannot be what he lands on.
        call.state().set_real("floor_height", sm64::no_floor_height);
        call.run();
        return call.result("step_result") == static_cast<Value>(sm64::AirStep::landed) &&
               Vec3{call.real("x"), call.real("y"), call.real("z")} == mario;
    }

private:
    /// Machine code is told where Mario is, and its own loader decides which objects are solid. Laying out a world is
    /// slow, so a routine keeps the one that it has for a query in a cell without objects.
    Call prepared(const std::string& routine, const Vec3& mario, const Vec3& pos) const {
        constexpr std::uint64_t noise_seed = 1;
        Caller& caller = *callers_.at(routine);
        const auto last = marios_.find(routine);
        if (last == marios_.end() ||
            (last->second != mario && !objects_near({pos.x.truncated(), pos.z.truncated()}).empty())) {
            if (!world().mesh().objects.empty() && loaded_.as<sm64::World>().mario() != mario) {
                loaded_.data = World::of(world().around(mario)).data;
                loaded_.path.clear();
            }
            caller.prepare(loaded_, noise_seed);
            marios_[routine] = mario;
        }
        return {game_.routine(routine), caller, pos};
    }

    SurfaceHit find(const std::string& what, const Vec3& mario, const Vec3& pos) const {
        Call call = prepared("find_" + what, mario, pos);
        call.run();
        const SurfaceHit hit{wrap<sm64::SurfaceId>(call.result(what)), call.real(what + "_height")};
        if (hit.surface != call.result(what)) {
            throw Refuted(fmt::format("find_{} gives the triangle {}", what, call.result(what)));
        }
        if (!(std::abs(hit.height.value()) < 1e9F)) {
            throw Refuted(fmt::format("find_{} gives the height {}", what, hit.height.value()));
        }
        return hit;
    }

    const Game& game_;
    const search::Callers& callers_;
    mutable World loaded_;
    mutable std::map<std::string, Vec3> marios_;  ///< By routine: where he is in the world that it has.
};

void require(bool condition, const char* otherwise) {
    if (!condition) {
        throw Refuted(otherwise);
    }
}

void require_same_bits(std::string_view name, float listed, float found) {
    if (from_float(listed) != from_float(found)) {
        throw Refuted(fmt::format("{} is {}, not {}", name, found, listed));
    }
}

void confirm(const SideQueries& side, const PedroSpot& listed) {
    const auto found = spot_at(side, listed.column, listed.floor);
    if (!found || found->ceil != listed.ceil) {
        throw Refuted("the column has no gap between that floor and that ceiling");
    }
    require_same_bits("floor_height", listed.floor_height, found->floor_height);
    require_same_bits("ceil_height", listed.ceil_height, found->ceil_height);
    require_same_bits("y", listed.y, found->y);
    require(found->kind == listed.kind && found->from == listed.from,
            "it is of another kind, or entered from elsewhere");
    require(listed.kind < PedroKind::edge || side.lands_in_place(listed.from.at(listed.y), listed.column.at(listed.y)),
            "a quarter step into it does not land Mario in place");
}

void confirm(const SideQueries& side, const InvisibleWall& listed) {
    const std::vector<InvisibleWall> walls = walls_at(side, listed.column);
    const auto found = std::ranges::find_if(
        walls, [&](const InvisibleWall& wall) { return wall.kind == listed.kind && wall.triangle == listed.triangle; });
    require(found != walls.end() && found->from == listed.from, "the column has no such wall");
    require_same_bits("ceil_height", listed.ceil_height, found->ceil_height);
    require_same_bits("from_y", listed.from_y, found->from_y);
    require((found->blocking != 0) == (listed.blocking != 0), "it differs in whether it blocks");
}

template <class Row>
search::Refuter refuter_of(const Game& game, const World& world, const search::Callers& callers) {
    return [side = std::make_shared<SideQueries>(game, world, callers)](const search::Finding& finding) -> std::string {
        try {
            confirm(*side, finding.witness.as<Row>());
            return "";
        } catch (const Refuted& refuted) {
            return refuted.what();
        } catch (const sm64::Halt& halt) {
            return fmt::format("its answers lead to {}", halt.what());
        }
    };
}

}  // namespace

search::Refuter pedro_refuter(const Game& game, const World& world, const search::Callers& callers) {
    return refuter_of<PedroSpot>(game, world, callers);
}

search::Refuter wall_refuter(const Game& game, const World& world, const search::Callers& callers) {
    return refuter_of<InvisibleWall>(game, world, callers);
}

}  // namespace lockstep::scan
