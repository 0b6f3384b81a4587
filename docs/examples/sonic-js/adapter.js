// Lets lockstep drive engine.js: a JSON request a line in, a reply a line out. docs/ports.md has the protocol.
'use strict';

const fs = require('fs');
const readline = require('readline');
const engine = require('./engine.js');

/** lockstep's fields, and what the engine calls them. Those that it lacks are reported as not compared. */
const NAMES = Object.entries({
    x_speed: 'xSpeed', y_speed: 'ySpeed', ground_speed: 'groundSpeed', angle: 'angle',
    facing_left: 'facingLeft', jumping: 'jumping', roll_jump: 'rollJump', underwater: 'underwater',
    top_speed: 'topSpeed', acceleration: 'acceleration', shoes_timer: 'shoesTimer',
});

const ROUTINES = {
    speed_to_pos: engine.move,
    object_fall: engine.fall,
    jump_height: engine.limitRise,
    jump_direction: engine.steer,
};

/** A routine's request has only some fields, and what it lacks stays undefined. */
function load(state) {
    const sonic = {};
    for (const [field, name] of NAMES) {
        sonic[name] = state[field];
    }
    if ('x' in state) {
        sonic.x = state.x << 16 | state.x_sub;
        sonic.y = state.y << 16 | state.y_sub;
    }
    return sonic;
}

function save(sonic) {
    const state = {};
    for (const [field, name] of NAMES) {
        state[field] = sonic[name];
    }
    if ('x' in sonic) {
        Object.assign(state, {x: sonic.x >> 16, x_sub: sonic.x & 0xFFFF, y: sonic.y >> 16, y_sub: sonic.y & 0xFFFF});
    }
    return state;
}

let level;
let player;

const answers = {
    hello: ({game}) => game === 'sonic1' ? {routines: [...Object.keys(ROUTINES), 'frame']} : {error: 'only sonic1'},

    call({routine, state}) {
        const sonic = load(state);
        ROUTINES[routine](sonic, {left: state.held & 0x04, right: state.held & 0x08, jump: state.held & 0x70});
        return {state: save(sonic), exit: 'return'};
    },

    world({path}) {
        const {layout, water_level: water, bounds} = JSON.parse(fs.readFileSync(path, 'utf8'));
        if (layout.flat().some(Boolean) || Number.isInteger(water)) {
            return {skip: 'terrain and water are not ported'};
        }
        // The file has the camera's limits.
        const right = bounds.right + (bounds.screen_locked ? 296 : 360);
        level = {left: bounds.left + 16, right, bottom: bounds.bottom + 224};
        return {};
    },

    start({state}) {
        player = load(state);
        return state.in_air ? {state: save(player)} : {skip: 'running is not ported'};
    },

    step({input: {buttons = []}}) {
        const down = (button) => buttons.includes(button);
        const pad = {left: down('left'), right: down('right'), jump: ['a', 'b', 'c'].some(down)};
        return engine.update(player, pad, level) ? {state: save(player), exit: 'return'} : {exit: 'out_of_scope'};
    },
};

readline.createInterface({input: process.stdin}).on('line', (line) => {
    const request = JSON.parse(line);
    process.stdout.write(JSON.stringify(answers[request.op](request)) + '\n');
});
