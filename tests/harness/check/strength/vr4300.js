// Floats as the VR4300 computes them: every result is rounded and flushed, and a denormal or NaN operand traps.
'use strict';

class Trap extends Error {}

const isDenormal = (value) => value !== 0 && Math.abs(value) < 2 ** -126;

function number(value) {
    if (Number.isNaN(value)) {
        throw new Trap();
    }
    return value;
}

const operand = (value) => number(isDenormal(value) ? NaN : value);

function round(exact) {
    const value = number(Math.fround(exact));
    return isDenormal(value) ? value * 0 : value;
}

const view = new DataView(new ArrayBuffer(4));

function fromBits(text) {
    view.setUint32(0, Number(text));
    return view.getFloat32(0);
}

function toBits(value) {
    view.setFloat32(0, value);
    return '0x' + view.getUint32(0).toString(16).padStart(8, '0');
}

/** Floats travel as bits. A NaN can only have been left alone, so it keeps those that it came with. */
const withFloats = (routine) => (state, world) => {
    const floats = Object.keys(state).filter((name) => typeof state[name] === 'string');
    const mario = {...state};
    for (const name of floats) {
        mario[name] = fromBits(state[name]);
    }
    try {
        const exit = routine(mario, world);
        for (const name of floats) {
            mario[name] = Number.isNaN(mario[name]) ? state[name] : toBits(mario[name]);
        }
        Object.assign(state, mario);
        return exit;
    } catch (error) {
        if (error instanceof Trap) {
            return 'trap';
        }
        throw error;
    }
};

module.exports = {
    Trap,
    withFloats,
    add: (a, b) => round(operand(a) + operand(b)),
    sub: (a, b) => round(operand(a) - operand(b)),
    mul: (a, b) => round(operand(a) * operand(b)),
    div: (a, b) => round(operand(a) / operand(b)),
    neg: (a) => round(-operand(a)),
    sqrt: (a) => round(Math.sqrt(operand(a))),
    less: (a, b) => number(a) < number(b),
};
