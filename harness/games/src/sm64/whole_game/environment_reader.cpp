#include "environment_reader.hpp"

#include <algorithm>
#include <cmath>

#include "sm64/machine/memory_map.hpp"

namespace lockstep::games::sm64 {
namespace {

bool carries(const port::Motion& motion) {
    return motion != port::Motion{.velocity = {0, motion.velocity.y, 0}};
}

}  // namespace

/// To an upright cylinder. The margin holds all of him, and lets a route stray a little from the real one.
bool EnvironmentReader::is_near(const port::Vec3& centre, float radius, float below, float above) const {
    constexpr float margin = 250;
    const port::Vec3 body = ram_.vector(ram_.of_mario<u32>(mario_state::object) + object::pos);
    const float rise = body.y.value() - centre.y.value();
    return std::hypot(body.x.value() - centre.x.value(), body.z.value() - centre.z.value()) < radius + margin &&
           rise > -below - margin && rise < above + margin;
}

void EnvironmentReader::begin_frame() {
    found_ = {};
    candidates_.clear();
    now_ = port::Push::When::before_platform;
}

void EnvironmentReader::before_platform() {
    now_ = port::Push::When::before_update;
    if (objects_.is_time_stopped()) {
        return;
    }
    const cpu::Address his = ram_.platform();
    std::vector<cpu::Address> owners = ram_.owners_of_surfaces();
    if (his != 0) {
        owners.push_back(his);
    }
    for (const cpu::Address at : owners) {
        const port::Platform platform = objects_.platform(at);
        if ((at == his || carries(platform.motion)) &&
            std::ranges::count(found_.platforms, platform.id, &port::Platform::id) == 0) {
            found_.platforms.push_back(platform);
        }
    }
}

void EnvironmentReader::before_contacts() {
    for (const cpu::Address at : objects_.touchable()) {
        if (!objects_.is_tangible(at)) {
            continue;
        }
        const port::PlacedHitbox placed = objects_.hitbox(at);
        const float below = placed.hitbox.down_offset.value();
        if (is_near(placed.position, placed.hitbox.radius.value(), below, placed.hitbox.height.value() - below)) {
            candidates_.push_back({at, placed});
        }
    }
}

void EnvironmentReader::add_actors() {
    std::vector<port::Actor>& actors = found_.actors;
    for (const auto& [at, placed] : candidates_) {
        port::Actor& actor = actors.emplace_back(objects_.actor(at));
        actor.tangible = true;
        if (placed != port::PlacedHitbox{actor.position, actor.hitbox}) {
            actor.at_contact = placed;
        }
    }
    objects_.add_his_own(actors);
}

void EnvironmentReader::before_update() {
    now_ = port::Push::When::after_update;
    port::Environment gathered = std::exchange(found_, ram_.environment());
    found_.platforms = std::move(gathered.platforms);
    found_.pushes = std::move(gathered.pushes);
    found_.signals = ram_.signals();
    found_.look = ram_.look();
    add_actors();
}

void EnvironmentReader::add_push(port::Float radius, port::Float reach) {
    const port::Vec3 position = ram_.vector(objects_.current() + object::pos);
    if (is_near(position, radius.value(), reach.value(), reach.value())) {
        found_.pushes.push_back({position, radius, reach, now_});
    }
}

}  // namespace lockstep::games::sm64
