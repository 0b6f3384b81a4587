// Mario's three routines of forces in the air.
'use strict';

const {Trap, withFloats, add, sub, mul, div, neg, sqrt, less} = require('./vr4300.js');

const f = Math.fround;
const short = (value) => value << 16 >> 16;
const atMost = (value, limit) => less(limit, value) ? limit : value;
const atLeast = (value, limit) => less(value, limit) ? limit : value;

const TWIRLING = 0x108008A4;
const LONG_JUMP = 0x03000888;
const GROUND_POUND = 0x008008A9;
const BLOWN_BY_WIND = 0x010208B8;
const HORIZONTAL_WIND = 0x2C;
const VERTICAL_WIND = 0x38;

/** The pull and the terminal speed of the actions that have their own. */
const GRAVITIES = new Map([
    [0x00880898, [1, -75]],
    [LONG_JUMP, [2, -75]], [0x018008AA, [2, -75]], [0x1535, [2, -75]],
    [0x010208B7, [f(3.2), -65]], [0x1904, [f(3.2), -65]],
]);

const SINES = Array.from({length: 4096}, (_, i) => i % 2048 === 0 ? 0 : f(Math.sin(i * Math.PI / 2048)));
const sine = (angle) => SINES[(angle & 0xFFFF) >> 4];
const cosine = (angle) => sine(angle + 0x4000);

function angleInOctant(small, large) {
    const slope = large === 0 ? 0 : Math.trunc(add(mul(div(small, large), 1024), 0.5));
    return Math.round(Math.atan(slope / 1024) * 32768 / Math.PI);
}

function yawOf(z, x) {
    const across = less(x, 0) ? neg(x) : x;
    const along = less(z, 0) ? neg(z) : z;
    const inQuadrant = along >= across ? angleInOctant(across, along) : 0x4000 - angleInOctant(along, across);
    const inHalf = z < 0 ? 0x8000 - inQuadrant : inQuadrant;
    return short(x < 0 ? -inHalf : inHalf);
}

function floorOf(m, world) {
    if (m.floor < 0) {
        throw new Trap();
    }
    world.surfaces = world.surfaces || [world, ...world.objects || []].flatMap((part) => part.triangles);
    const [type = 0, force = 0] = world.surfaces[m.floor].slice(3);
    return {type, force};
}

function fall(m, pull, terminal) {
    m.vel_y = atLeast(sub(m.vel_y, pull), terminal);
}

function isCutShort(m) {
    return m.flags & 0x100 && !(m.action & 0x21000) && !m.a_held && less(20, m.vel_y) && m.action & 1 << 25;
}

function applyGravity(m) {
    if (m.action === TWIRLING && less(m.vel_y, 0)) {
        const weight = m.yaw_vel > 1024 ? div(1024, m.yaw_vel) : 1;
        fall(m, mul(4, weight), mul(-75, weight));
    } else if (GRAVITIES.has(m.action)) {
        fall(m, ...GRAVITIES.get(m.action));
    } else if (m.action === BLOWN_BY_WIND) {
        return 'out_of_scope';
    } else if (isCutShort(m)) {
        m.vel_y = div(m.vel_y, 4);
    } else if (m.action & 1 << 14) {
        fall(m, f(1.6), -16);
    } else if (m.flags & 8 && less(m.vel_y, 0) && m.a_held) {
        m.vel_y = sub(m.vel_y, 2);
        if (m.vel_y < -37.5) {
            m.vel_y = atMost(add(m.vel_y, 4), -37.5);
        }
    } else {
        fall(m, 4, -75);
    }
    return 'return';
}

function applyVerticalWind(m, world) {
    if (m.action === GROUND_POUND) {
        return;
    }
    const height = add(m.y, 1500);
    if (floorOf(m, world).type === VERTICAL_WIND && height > -3000 && height < 2000) {
        const limit = height >= 0 ? div(10000, add(height, 200)) : 50;
        if (less(m.vel_y, limit)) {
            m.vel_y = atMost(add(m.vel_y, div(limit, 8)), limit);
        }
    }
}

function slide(m, x, z) {
    m.vel_x = m.slide_vel_x = x;
    m.vel_z = m.slide_vel_z = z;
}

function blow(m, yaw) {
    slide(m, add(m.slide_vel_x, mul(f(1.2), sine(yaw))), add(m.slide_vel_z, mul(f(1.2), cosine(yaw))));
    const speed = sqrt(add(mul(m.vel_x, m.vel_x), mul(m.vel_z, m.vel_z)));
    if (speed > 48) {
        slide(m, div(mul(m.vel_x, 48), speed), div(mul(m.vel_z, 48), speed));
    }
    m.slide_yaw = yawOf(m.vel_z, m.vel_x);
    m.forward_vel = mul(atMost(speed, 32), cosine(m.face_yaw - m.slide_yaw));
}

function strain(m) {
    const drag = f(0.35);
    let speed = less(m.forward_vel, 0) ? atMost(add(m.forward_vel, drag), 0) : atLeast(sub(m.forward_vel, drag), 0);
    let drift = 0;
    if (m.stick_tilted) {
        const strength = div(m.intended_mag, 32);
        const offset = m.intended_yaw - m.face_yaw;
        speed = add(speed, mul(mul(strength, cosine(offset)), 1.5));
        drift = mul(mul(strength, sine(offset)), 10);
    }
    if (speed > (m.action === LONG_JUMP ? 48 : 32)) {
        speed = sub(speed, 1);
    }
    if (speed < -16) {
        speed = add(speed, 2);
    }
    m.forward_vel = speed;
    const along = (wave) => add(mul(speed, wave(m.face_yaw)), mul(drift, wave(m.face_yaw + 0x4000)));
    slide(m, along(sine), along(cosine));
}

function updateAirWithoutTurn(m, world) {
    const floor = floorOf(m, world);
    if (floor.type === HORIZONTAL_WIND) {
        blow(m, floor.force << 8);
    } else {
        strain(m);
    }
}

require('./serve.js')({
    apply_gravity: withFloats(applyGravity),
    apply_vertical_wind: withFloats(applyVerticalWind),
    update_air_without_turn: withFloats(updateAirWithoutTurn),
}, {floats: 'bits'});
