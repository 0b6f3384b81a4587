// Terrain that can be dragged and zoomed, with marks on it that keep their size.
/* global html, svg, button, fill, ticks, whenResized */
/* exported TerrainMap, boxAround, inkKeys, key */
'use strict';

/** [left, top, right, bottom] of some [x, y] points, and `margin` more. */
function boxAround(points, margin) {
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    for (const [x, y] of points) {
        box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y));
    }
    return box.map((edge, index) => edge + (index < 2 ? -margin : margin));
}

/** An entry of a legend. The sample is drawn in 22 by 12. */
function key(words, ...sample) {
    return html('span', {class: 'key'}, svg('svg', {width: 22, height: 12, 'aria-hidden': true}, sample), words);
}

function inkKeys(layers) {
    const styles = new Map(layers.map(({meaning, style}) => [meaning, style]));
    return [...styles].map(([meaning, style]) => key(meaning,
        svg('path', {class: `ink ${style}`, d: /-line|limit/.test(style) ? 'M2 6H20' : 'M4 1H18V11H4z'})));
}

class TerrainMap {
    /** `home` is the box that it first shows. `hooks` has `marks()`, and may have `picked(x, y)` and `moved()`. */
    constructor(view, home, hooks) {
        Object.assign(this, {view, home, hooks, width: 0, height: 0, untouched: true});
        this.extra = svg('g');
        this.terrain = svg('g', {}, TerrainMap.paths(view.layers), this.extra);
        this.rulers = svg('g');
        this.marks = svg('g');
        this.picture = svg('svg', {
            tabindex: 0, role: 'application', 'aria-label': 'Map. The arrows move it, + and - zoom, 0 goes back',
            pointerdown: (event) => this.grab(event),
            pointermove: (event) => this.drag(event),
            pointerup: (event) => this.release(event),
            pointercancel: () => this.release(null),
            keydown: (event) => this.press(event),
        }, this.terrain, this.rulers, this.marks);
        this.picture.addEventListener('wheel', (event) => {
            event.preventDefault();
            const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
            this.zoom(Math.exp(-pixels / 400), this.pointer(event));
        }, {passive: false});
        this.element = html('div', {class: 'map'}, this.picture, html('div', {class: 'zoom'},
            button('+', () => this.zoom(2), 'Zoom in'), button('\u2212', () => this.zoom(0.5), 'Zoom out')));
        whenResized(this.element, (width, height) => {
            Object.assign(this, {width, height});
            return this.untouched ? this.fit(this.home) : this.draw();
        });
    }

    static paths(layers) {
        return layers.map(({style, path}) => svg('path', {class: `ink ${style}`, d: path}));
    }

    /** Terrain that comes and goes. */
    setExtra(layers) {
        fill(this.extra, TerrainMap.paths(layers));
    }

    fit(box) {
        const [left, top, right, bottom] = box;
        this.untouched = box === this.home;
        this.look([(left + right) / 2, (top + bottom) / 2],
            0.88 * Math.min(this.width / (right - left), this.height / (bottom - top)));
    }

    /** Nearer than this, the browser's own floats would misplace the terrain. */
    allowed(scale) {
        return Math.min(Math.max(scale, 1e-8), 20000 / this.view.stature);
    }

    look(centre, scale = this.scale) {
        if (this.width > 0) {
            Object.assign(this, {centre, scale: this.allowed(scale)});
            this.draw();
            this.hooks.moved?.();
        }
    }

    /** What is under the point [x, y] of the screen stays there. */
    zoom(factor, [x, y] = [this.width / 2, this.height / 2]) {
        const scale = this.allowed(this.scale * factor);
        const shift = 1 / this.scale - 1 / scale;
        this.untouched = false;
        this.look([this.centre[0] + (x - this.width / 2) * shift, this.centre[1] + (y - this.height / 2) * shift],
            scale);
    }

    pan(across, down) {
        this.untouched = false;
        this.look([this.centre[0] + across / this.scale, this.centre[1] + down / this.scale]);
    }

    /** Draws the marks anew, having moved to the point if there is one and it is out of sight. */
    reveal(point) {
        if (this.width > 0 && point && !this.shows(point)) {
            this.untouched = false;
            this.look(point.slice(0, 2));
        } else if (this.width > 0) {
            fill(this.marks, this.hooks.marks());
        }
    }

    place([x, y]) {
        return [(x - this.centre[0]) * this.scale + this.width / 2,
            (y - this.centre[1]) * this.scale + this.height / 2];
    }

    shows(point) {
        const [x, y] = this.place(point);
        return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
    }

    /** Path data on the screen for a line through the points, broken at nulls and cut to what can be seen. */
    line(points) {
        let data = '';
        let pen = '';
        for (let index = 1; index < points.length; ++index) {
            const ends = points[index - 1] && points[index] &&
                this.clip(this.place(points[index - 1]), this.place(points[index]));
            if (ends) {
                const [from, to] = ends.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`);
                data += `${from === pen ? '' : `M${from}`}L${to}`;
                pen = to;
            }
        }
        return data;
    }

    clip(from, to) {
        let [enters, leaves] = [0, 1];
        for (const [axis, size] of [this.width, this.height].entries()) {
            const [a, b] = [-10, size + 10].map((edge) => (edge - from[axis]) / (to[axis] - from[axis]));
            enters = Math.max(enters, Math.min(a, b));
            leaves = Math.min(leaves, Math.max(a, b));
        }
        return enters <= leaves &&
            [enters, leaves].map((share) => from.map((start, axis) => start + (to[axis] - start) * share));
    }

    /** Path data on the screen for a box of the world. */
    outline([left, top, right, bottom]) {
        const near = ([x, y]) => [Math.min(Math.max(x, -10), this.width + 10),
            Math.min(Math.max(y, -10), this.height + 10)];
        const [[x0, y0], [x1, y1]] = [near(this.place([left, top])), near(this.place([right, bottom]))];
        return `M${x0} ${y0}H${x1}V${y1}H${x0}z`;
    }

    /** Covers what is beyond the terrain that the page has, which would look like thin air. */
    veil() {
        const {width, height, view: {window: drawn}} = this;
        const [[left, top], [right, bottom]] = [this.place(drawn), this.place(drawn.slice(2))];
        return (left > 0 || top > 0 || right < width || bottom < height) && [
            svg('path', {class: 'beyond', d: `M0 0H${width}V${height}H0z${this.outline(drawn)}`}),
            svg('text', {class: 'ruler', x: width / 2, y: 16, 'text-anchor': 'middle'},
                'Terrain far from the path is left out')];
    }

    draw() {
        const {width, height, scale, centre, view} = this;
        this.terrain.setAttribute('transform', `translate(${this.place([0, 0]).join(' ')}) scale(${scale})`);
        const along = (axis, size, gap) => ticks(centre[axis] - size / 2 / scale, centre[axis] + size / 2 / scale,
            gap / scale).map((value) => [value, this.place([value, value])[axis]]);
        const columns = along(0, width, 90);
        const rows = along(1, height, 90);
        fill(this.rulers,
            view.hasTerrain && this.veil(),
            svg('path', {class: 'grid', d: [...columns.map(([, x]) => `M${x} 0V${height}`),
                ...rows.map(([, y]) => `M0 ${y}H${width}`)].join('')}),
            columns.filter(([, x]) => x > 50 && x < width - 70).map(
                ([value, x]) => svg('text', {class: 'ruler', x: x + 4, y: height - 6}, value)),
            rows.filter(([, y]) => y > 40 && y < height - 20).map(
                ([value, y]) => svg('text', {class: 'ruler', x: 6, y: y - 4}, view.inverted ? 0 - value : value)),
            svg('text', {class: 'ruler axis', x: width - 8, y: height - 6, 'text-anchor': 'end'},
                `${view.across} \u2192`),
            svg('text', {class: 'ruler axis', x: 6, y: 16}, `${view.down} ${view.inverted ? '\u2191' : '\u2193'}`));
        fill(this.marks, this.hooks.marks());
    }

    pointer(event) {
        const {left, top} = this.picture.getBoundingClientRect();
        return [event.clientX - left, event.clientY - top];
    }

    grab(event) {
        if (event.button === 0 && event.isPrimary) {
            this.picture.setPointerCapture(event.pointerId);
            this.held = {at: this.pointer(event), dragged: false};
        }
    }

    drag(event) {
        const [x, y] = this.pointer(event);
        const from = event.isPrimary && this.held?.at;
        if (from && (this.held.dragged || Math.hypot(x - from[0], y - from[1]) > 3)) {
            this.held = {at: [x, y], dragged: true};
            this.pan(from[0] - x, from[1] - y);
        }
    }

    release(event) {
        if (event && this.held && !this.held.dragged) {
            this.hooks.picked?.(...this.pointer(event));
        }
        this.held = null;
    }

    press(event) {
        const action = {
            ArrowLeft: () => this.pan(-60, 0), ArrowRight: () => this.pan(60, 0),
            ArrowUp: () => this.pan(0, -60), ArrowDown: () => this.pan(0, 60),
            '+': () => this.zoom(2), '=': () => this.zoom(2), '-': () => this.zoom(0.5), '0': () => this.fit(this.home),
        }[event.key];
        if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
            event.preventDefault();
            action();
        }
    }

    /** The indices of the points that are within reach of a click at x and y, the nearest first. */
    near(points, x, y) {
        const distances = points.map((point) => {
            const at = point && this.place(point);
            return at ? Math.hypot(at[0] - x, at[1] - y) : Infinity;
        });
        return [...distances.keys()].filter((index) => distances[index] < 14).sort(
            (a, b) => distances[a] - distances[b]);
    }
}
