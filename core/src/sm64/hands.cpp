#include "sm64/hands.hpp"

namespace lockstep::sm64 {
namespace {

ObjectId required(ObjectId id) {
    if (id == no_object) {
        halt(Exit::trap, "a null pointer to an object");
    }
    return id;
}

const Actor& actor_of(const Mario& m, ObjectId id) {
    const std::vector<Actor>& actors = m.world.environment().actors;
    const auto found = std::ranges::find(actors, required(id), &Actor::id);
    if (found == actors.end()) {
        halt(Exit::out_of_scope, "the scene has no actor with the id of the one that he holds or uses");
    }
    return *found;
}

}  // namespace

const Actor& held_actor(const Mario& m) {
    return actor_of(m, m.held_object);
}

const Actor& used_actor(const Mario& m) {
    return as_in_scene(m, actor_of(m, m.used_object));
}

const Actor& as_in_scene(const Mario& m, const Actor& actor) {
    if (actor.id == m.dropped || actor.id == m.dismounted) {
        halt(Exit::out_of_scope, "he meets an actor that he has just let go of, which the scene cannot show");
    }
    return actor;
}

void lose_object(Mario& m) {
    required(m.held_object);
    m.held_object = no_object;
}

void dismount(Mario& m) {
    if (m.ridden_object != no_object) {
        m.note("gets off what he rides");
        m.dismounted = std::exchange(m.ridden_object, no_object);
    }
}

void let_go_of_all(Mario& m) {
    drop_object(m);
    dismount(m);
    if (m.action == Action::riding_hoot) {
        m.dismounted = required(m.used_object);
    }
}

bool told_to_drop(Mario& m, Action action, u32 argument) {
    if (!m.is_told(Signal::drop_object)) {
        return false;
    }
    drop_into(m, action, "what he holds asks to be dropped", argument);
    return true;
}

bool reaches_for_object(Mario& m) {
    if (m.within_grasp == nullptr) {
        return false;
    }
    const Actor& actor = as_in_scene(m, *m.within_grasp);
    if (actor.breed == Breed::bowser) {
        if ((m.face_yaw - actor.yaw).magnitude() > 0x5555) {
            return false;
        }
        m.face_yaw = actor.yaw;
        enter(m, Action::picking_up_bowser, "caught Bowser's tail");
    } else if ((yaw_toward(m.pos, actor.position) - m.face_yaw).magnitude() > 0x2AAA) {
        return false;
    } else if (!has_trait(m.action, Trait::in_air)) {
        enter(m, has_trait(m.action, Trait::diving) ? Action::dive_picking_up : Action::picking_up, "caught an object");
    }
    m.used_object = actor.id;
    return true;
}

void take_hold(Mario& m) {
    if (!m.is_holding()) {
        m.held_object = required(m.used_object);
        m.note("takes hold of the object");
    }
}

}  // namespace lockstep::sm64
