// Willy's movement. A cell is 32 * row + column, and those from 512 on lie below the screen.
'use strict';

const [LEFT, RIGHT, BOTH] = [0, 1, 3];

const byte = (value) => value & 0xFF;

class Move {
    constructor(willy, cavern) {
        this.willy = willy;
        this.cavern = cavern;
        this.working = [...willy.attributes];
    }

    get cell() {
        return 32 * this.willy.cell_y + this.willy.cell_x;
    }

    is(kind, cell) {
        const attribute = cell < 512 ? this.working[cell] : this.willy.attributes[cell - 512];
        return attribute === this.cavern.tiles[kind].attribute;
    }

    moveToLine(y) {
        this.willy.y = y & 127;
        this.willy.cell_y = this.willy.y >> 3;
    }

    crumble(cell) {
        const {pixels, attributes} = this.willy;
        const top = 2 * (cell < 512 ? cell : 256 + cell % 256);
        pixels[top + 1] = (pixels[top] << 24 | pixels[top + 1] >>> 8) >>> 0;
        pixels[top] >>>= 8;
        if (byte(pixels[top + 1]) === 0 && cell < 512) {
            attributes[cell] = this.cavern.tiles.background.attribute;
        }
    }

    tread() {
        let held = false;
        for (const cell of this.willy.y % 8 === 0 ? [this.cell + 64, this.cell + 65] : []) {
            if (this.is('crumbling', cell)) {
                this.crumble(cell);
            }
            if (this.is('nasty1', cell) || this.is('nasty2', cell)) {
                return false;
            }
            held = held || !this.is('background', cell);
        }
        return held;
    }

    stepSideways() {
        const {willy, cell} = this;
        const step = willy.facing ? -1 : 1;
        if (!willy.moving) {
            return 'return';
        }
        if (willy.anim !== (willy.facing ? 0 : 3)) {
            willy.anim += step;
            return 'return';
        }
        const byLegs = cell + (willy.facing ? 31 : 34);
        const byFeet = willy.y % 8 !== 0 && this.is('wall', byLegs + 32);
        if (!this.is('wall', byLegs) && !byFeet && !this.is('wall', byLegs - 32)) {
            willy.cell_x = (cell + step) & 31;
            willy.cell_y = (cell + step) >> 5;
            willy.anim = 3 - willy.anim;
        }
        return 'return';
    }

    stand() {
        const {willy} = this;
        if (willy.airborne >= 12) {
            willy.airborne = 255;
            return 'death';
        }
        const conveyed = this.is('conveyor', this.cell + 64) || this.is('conveyor', this.cell + 65);
        const pushes = (way) => conveyed && [way, BOTH].includes(this.cavern.conveyor.direction);
        const left = Number(willy.left || pushes(LEFT));
        const right = Number(willy.right || pushes(RIGHT));
        if (left !== right) {
            willy.moving = willy.facing === left;
            willy.facing = left;
        } else if (!left) {
            willy.moving = 0;
        }
        willy.airborne = willy.jump;
        if (willy.jump) {
            willy.jump_counter = 0;
        }
        return this.stepSideways();
    }

    fall() {
        const {willy} = this;
        willy.moving = 0;
        if (willy.airborne === 0) {
            willy.airborne = 2;
        } else {
            willy.airborne = byte(willy.airborne + 1);
            this.moveToLine(willy.y + 4);
        }
        return 'return';
    }

    jump() {
        const {willy} = this;
        this.moveToLine(willy.y + ((willy.jump_counter - 8) >> 1));
        if (this.is('wall', this.cell) || this.is('wall', this.cell + 1)) {
            this.moveToLine(8 * willy.cell_y + 8);
            willy.airborne = 2;
            willy.moving = 0;
            return 'return';
        }
        willy.jump_counter = byte(willy.jump_counter + 1);
        if (willy.jump_counter === 18) {
            willy.airborne = 6;
            return 'return';
        }
        return [13, 16].includes(willy.jump_counter) && this.tread() ? this.stand() : this.stepSideways();
    }

    run() {
        if (this.willy.airborne === 1) {
            return this.jump();
        }
        return this.tread() ? this.stand() : this.fall();
    }
}

require('./serve.js')({move_willy: (willy, cavern) => new Move(willy, cavern).run()});
