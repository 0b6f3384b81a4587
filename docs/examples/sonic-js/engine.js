// Sonic in the air, with nothing to hit. It has one mistake, which the README's walk-through finds.
// Positions are in 1/65536 px and speeds in 1/256 px a frame; y grows downward.
'use strict';

const GRAVITY = 0x38;
const BUOYANCY = 0x28;
const FASTEST_RISE = -0xFC0;

/** Wraps to a signed 16-bit number, as the 68000's word arithmetic does. */
const word = (value) => value << 16 >> 16;

function move(sonic) {
    sonic.x = (sonic.x + sonic.xSpeed * 256) | 0;
    sonic.y = (sonic.y + sonic.ySpeed * 256) | 0;
}

function fall(sonic) {
    move(sonic);
    sonic.ySpeed = word(sonic.ySpeed + GRAVITY);
}

/** Letting go cuts a jump short. */
function limitRise(sonic, pad) {
    if (!sonic.jumping) {
        sonic.ySpeed = Math.max(sonic.ySpeed, FASTEST_RISE);
    } else if (!pad.jump) {
        sonic.ySpeed = Math.max(sonic.ySpeed, sonic.underwater ? -0x200 : -0x400);
    }
}

function steer(sonic, pad) {
    if (pad.left && !sonic.rollJump) {
        sonic.facingLeft = true;
        sonic.xSpeed = Math.max(word(sonic.xSpeed - 2 * sonic.acceleration), word(-sonic.topSpeed));
    }
    if (pad.right && !sonic.rollJump) {
        sonic.facingLeft = false;
        sonic.xSpeed = Math.min(word(sonic.xSpeed + 2 * sonic.acceleration), sonic.topSpeed);
    }
    // Drag acts only near the top of a rise.
    if (sonic.ySpeed >= -0x400 && sonic.ySpeed < 0) {
        sonic.xSpeed -= Math.trunc(sonic.xSpeed / 32);
    }
}

function stopAtSides(sonic, level) {
    const nextPixel = (sonic.x + sonic.xSpeed * 256) >>> 16;
    if (nextPixel < level.left || nextPixel >= level.right) {
        sonic.x = (nextPixel < level.left ? level.left : level.right) << 16;
        sonic.xSpeed = 0;
        sonic.groundSpeed = 0;
    }
}

function turnUpright(sonic) {
    sonic.angle = sonic.angle < 128 ? Math.max(sonic.angle - 2, 0) : Math.min(sonic.angle + 2, 256) & 0xFF;
}

function wearOutShoes(sonic) {
    if (sonic.shoesTimer > 0 && --sonic.shoesTimer === 0) {
        sonic.topSpeed = 0x600;
        sonic.acceleration = 0xC;
    }
}

/** Plays a frame, and returns whether he is still in the level. */
function update(sonic, pad, level) {
    limitRise(sonic, pad);
    steer(sonic, pad);
    stopAtSides(sonic, level);
    if (sonic.y >> 16 > level.bottom) {
        return false;
    }
    fall(sonic);
    if (sonic.underwater) {
        sonic.ySpeed = word(sonic.ySpeed - BUOYANCY);
    }
    turnUpright(sonic);
    wearOutShoes(sonic);
    return true;
}

module.exports = {move, fall, limitRise, steer, update};
