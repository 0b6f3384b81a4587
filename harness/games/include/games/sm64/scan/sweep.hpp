// `--sweep OBJECT.PROPERTY=A..B:STEP`: the poses in which a world is scanned.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "lockstep/sm64/world.hpp"

namespace lockstep::scan {

/// One swept property, and its value in some pose.
struct Setting {
    std::string name;  ///< `cog.yaw`
    int value;
};

/// `upper.yaw=16 lower.x=-3`
std::string pose_text(std::span<const Setting> pose);

/// Every combination of the ranges, the last varying fastest. With no range, it is the one pose that the mesh has.
class Sweep {
public:
    static constexpr std::size_t most_poses = 100'000'000;

    Sweep() = default;
    /// Throws Error.
    Sweep(std::span<const std::string> ranges, const sm64::Mesh& mesh);

    bool moves_anything() const { return !axes_.empty(); }
    std::size_t poses() const { return poses_; }
    std::vector<Setting> settings(std::size_t pose) const;
    sm64::Mesh posed(sm64::Mesh mesh, std::size_t pose) const;

private:
    struct Axis {
        std::string name;
        std::size_t object;
        void (*set)(sm64::Pose&, int value);
        int first;
        int step;
        std::size_t count;
    };

    static Axis parse(std::string_view text, const sm64::Mesh& mesh);

    std::vector<Axis> axes_;
    std::size_t poses_ = 1;
};

}  // namespace lockstep::scan
