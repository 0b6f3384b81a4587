// A film: the paths on their terrain, a slider, and what the fields were on the frame that it is at.
/* global html, svg, button, card, fill, counted, TerrainMap, boxAround, inkKeys, key, FieldPlot */
/* exported FilmView */
'use strict';

const MOST_PLOTS_AT_FIRST = 6;
const FRAMES_A_SECOND = 30;

/** In a compact array, 0 stands for the item before. */
function expand(compact) {
    let last;
    return compact.map((item) => (last = item === 0 ? last : item));
}

/** A cell is text: `value|hex|name`. Two cells are the same text only if they are the same bits. */
function unpack(packed, sides) {
    const columns = packed.columns.map((column) => {
        const cells = sides.map((_, side) => expand(column.cells[side] ?? column.cells[0]));
        const [original, port = original] = cells;
        const differs = original.map((cell, row) => cell !== null && port[row] !== null && cell !== port[row]);
        return {...column, cells, differs, firstDiffering: differs.indexOf(true)};
    });
    const isBlamed = ({name}) => packed.blamed.includes(name);
    const rank = (column) => column.firstDiffering < 0 ? 2 * packed.frames.length :
        isBlamed(column) ? -1 : column.firstDiffering + (column.allowance ? packed.frames.length : 0);
    return {...packed, sides, columns: columns.sort((a, b) => rank(a) - rank(b)), inputs: expand(packed.inputs),
        exits: packed.exits.map(expand), views: packed.views.map((view) => ({...view, others: expand(view.others)}))};
}

function valueCell(cell, withBits) {
    if (cell === null) {
        return html('td', {class: 'number absent', title: 'No value'}, '\u2013');
    }
    const [text, hex, name] = cell.split('|');
    return html('td', {class: 'number', title: hex ? `${text} (${hex})` : text},
        html('span', {class: name ? 'value named' : 'value'}, name ?? text),
        withBits && hex && hex !== text ? html('span', {class: 'hex'}, hex) : null);
}

class FilmView {
    constructor(packed, sides) {
        const film = this.film = unpack(packed, sides.filter(Boolean));
        this.compares = film.sides.length > 1;
        this.row = this.compares && film.mark !== null ? film.mark : film.frames.length - 1;
        this.plots = new Map();
        this.stage = html('div');
        this.fields = html('tbody');
        this.plotGrid = html('div', {class: 'plots'});
        const hasMap = film.views.length > 0;
        const header = ['field', ...film.isCall ? ['before'] : [], ...this.compares ? film.sides : ['value']];
        const fieldTable = html('div', {class: 'scrolls', tabindex: 0}, html('table', {class: 'values'},
            html('thead', {}, html('tr', {}, header.map((name, index) => html('th',
                {class: index === 0 ? '' : `number series-${film.sides.indexOf(name)}`}, name)))), this.fields));
        this.element = html('div', {class: 'film'},
            html('div', {class: hasMap ? 'beside' : 'stacked'},
                (hasMap || !film.isCall) && card('stage', null, this.stage, !film.isCall && this.transport()),
                card('fields', null, fieldTable)),
            film.notes.length > 0 && html('ul', {class: 'notes'}, film.notes.map((note) => html('li', {}, note))),
            !film.isCall && card('', 'Over time', this.plotGrid,
                html('p', {class: 'aside'}, 'Choose a field in the table to add or remove its plot.',
                    this.compares && ` The bars mark every frame on which the bits differ: up where the ${
                        film.sides[1]} is greater.`)),
            !this.compares && this.inputList());
        if (hasMap) {
            this.setView(film.views.find(({layers}) => layers.length > 0) ?? film.views[0]);
        }
        this.firstPlots().forEach((column) => this.togglePlot(column));
        this.exitLine = html('tr');
        this.lines = film.columns.map((column) => html('tr', {}, this.nameCell(column)));
        fill(this.fields, this.exitLine, this.lines);
        this.seek(this.row);
    }

    firstPlots() {
        const {columns, plotted, isCall} = this.film;
        const choices = [columns.filter(({name}) => plotted.includes(name)),
            columns.filter(({firstDiffering}) => firstDiffering >= 0),
            columns.filter(({cells: [cells]}) => cells.some((cell) => cell !== cells[0])).slice(0, 2)];
        return isCall ? [] : (choices.find(({length}) => length > 0) ?? []).slice(0, MOST_PLOTS_AT_FIRST);
    }

    togglePlot(column) {
        if (!this.plots.delete(column)) {
            this.plots.set(column, new FieldPlot(this.film, column, (row) => this.seek(row)));
        }
        fill(this.plotGrid, [...this.plots.values()].map(({element}) => element));
    }

    transport() {
        const {frames, columns, mark, markLabel} = this.film;
        this.slider = html('input', {type: 'range', min: 0, max: frames.length - 1, 'aria-label': 'Frame',
            input: () => this.seek(Number(this.slider.value))});
        this.status = html('output');
        this.playButton = button('Play', () => this.play());
        const differing = frames.map((_, row) => columns.some(({differs}) => differs[row]) ? `M${row} 0v1` : '');
        return html('div', {class: 'transport'},
            html('div', {class: 'track'}, this.slider, svg('svg',
                {viewBox: `0 0 ${Math.max(frames.length - 1, 1)} 1`, preserveAspectRatio: 'none', 'aria-hidden': true},
                svg('path', {class: 'bars', d: differing.join('')}))),
            html('div', {class: 'bar'}, this.status, html('span', {class: 'buttons'},
                button('\u2190', () => this.seek(this.row - 1), 'The frame before (left arrow)'),
                button('\u2192', () => this.seek(this.row + 1), 'The next frame (right arrow)'),
                this.playButton,
                mark !== null && button(this.compares ? 'The difference' : 'Start', () => this.seek(mark),
                    `Go to frame ${frames[mark]}: ${markLabel} (M)`))));
    }

    play() {
        const last = this.film.frames.length - 1;
        const wasPlaying = Boolean(this.timer);
        clearInterval(this.timer);
        this.playButton.textContent = wasPlaying ? 'Play' : 'Pause';
        if (!wasPlaying && this.row === last) {
            this.seek(0);
        }
        this.timer = !wasPlaying && setInterval(
            () => this.row === last || !this.element.isConnected ? this.play() : this.seek(this.row + 1),
            1000 / FRAMES_A_SECOND);
    }

    /** For a key that nothing nearer has a use for. */
    press(event) {
        const stride = event.shiftKey ? 10 : 1;
        const row = {ArrowLeft: this.row - stride, ArrowRight: this.row + stride, m: this.film.mark}[event.key];
        if (typeof row === 'number' && !this.film.isCall) {
            event.preventDefault();
            this.seek(row);
        }
    }

    seek(wanted) {
        const {frames, inputs, isCall} = this.film;
        const row = this.row = Math.min(Math.max(wanted, 0), frames.length - 1);
        if (!isCall) {
            this.slider.value = row;
            this.slider.setAttribute('aria-valuetext', `frame ${frames[row]}`);
            fill(this.status, html('b', {}, `Frame ${frames[row]}`), html('span', {class: 'aside'}, inputs[row]));
        }
        this.showFields();
        this.plots.forEach((plot) => plot.show(row));
        this.map?.reveal(this.map.view.tracks.map((track) => track[row]).find(Boolean));
        this.runs?.forEach(({from, to, element}) => element.setAttribute('aria-current', row >= from && row <= to));
    }

    showFields() {
        const {row, film: {columns, exits, isCall}} = this;
        fill(this.exitLine, exits.some((side) => side[row]) && [html('th', {}, 'exit'), isCall && html('td'),
            exits.map((side) => html('td', {class: 'number'}, side[row]))]);
        columns.forEach(({cells, differs, firstDiffering}, index) => {
            const line = this.lines[index];
            line.className = differs[row] ? 'differs' : '';
            while (line.lastChild !== line.firstChild) {
                line.lastChild.remove();
            }
            const shown = [...isCall ? [cells[0][0]] : [], ...cells.map((side) => side[row])];
            line.append(...shown.map((cell) => valueCell(cell, firstDiffering >= 0)));
        });
    }

    nameCell(column) {
        const toggle = ({currentTarget}) => {
            this.togglePlot(column);
            this.plots.get(column)?.show(this.row);
            currentTarget.setAttribute('aria-pressed', this.plots.has(column));
        };
        return html('th', {scope: 'row', title: column.about},
            this.film.isCall ? column.name
                : html('button', {type: 'button', 'aria-pressed': this.plots.has(column), click: toggle}, column.name),
            column.allowance ? html('span', {class: 'tag'}, column.allowance) : null);
    }

    inputList() {
        const {inputs, frames} = this.film;
        const starts = [...inputs.keys()].filter((row) => inputs[row] && inputs[row] !== inputs[row - 1]);
        this.runs = starts.map((from, index) => {
            const to = (starts[index + 1] ?? inputs.length) - 1;
            return {from, to, element: html('button', {type: 'button', click: () => this.seek(from)},
                html('span', {class: 'aside'}, from === to ? frames[from] : `${frames[from]}\u2013${frames[to]}`),
                inputs[from])};
        });
        return starts.length > 0 && card('', 'Inputs, by frame',
            html('div', {class: 'inputs'}, this.runs.map(({element}) => element)));
    }

    setView(view) {
        const {views, sides, mark, world, isCall} = this.film;
        const around = (from, to, margin) => {
            const places = view.tracks.flatMap((track) => track.slice(Math.max(from, 0), to + 1)).filter(Boolean);
            return places.length > 0 ? boxAround(places, margin) : null;
        };
        const whole = around(0, Infinity, view.stature * (isCall ? 2.5 : 1.25));
        const focused = this.compares && mark !== null;
        const home = (focused && !isCall && around(mark - 90, mark + 60, view.stature * 1.25)) || whole;
        const close = focused && around(mark - 1, mark + (isCall ? 0 : 1), view.stature / 100);
        this.map = new TerrainMap(view, home, {
            marks: () => this.marks(),
            picked: (x, y) => {
                const [row] = view.tracks.flatMap((track) => this.map.near(track, x, y));
                return row !== undefined && !isCall && this.seek(row);
            },
        });
        const sideKeys = sides.map((name, side) => key(view.tracks[side].some(Boolean) ? name : `${name}: no position`,
            svg('path', {class: `curve series-${side}`, d: 'M0 6H22'}), FilmView.dot(side, [11, 6])));
        const caption = [view.hasTerrain ? world : 'no terrain', view.caption].filter(Boolean).join(', ');
        fill(this.stage,
            html('div', {class: 'bar'}, html('span', {class: 'aside'}, caption), html('span', {class: 'buttons'},
                views.filter((other) => other !== view).map(
                    (other) => button(`${other.name} view`, () => this.setView(other))),
                button(isCall ? 'Surroundings' : 'Whole path', () => this.map.fit(whole)),
                close && button('Close-up', () => this.map.fit(close), 'Zoom in on the difference'))),
            this.map.element,
            html('div', {class: 'legend'}, sideKeys, inkKeys(view.layers),
                view.others.some(({length}) => length > 0) &&
                    key(view.other, svg('path', {class: 'other', d: 'M6 1H16V11H6z'})),
                view.leftOut > 0 && html('span', {}, `${counted(view.leftOut, 'smaller shape')} left out`)));
    }

    /** The first side's is filled and the second's is a ring, so that both show where they lie on each other. */
    static dot(side, [cx, cy]) {
        return svg('circle', {class: `now series-${side}`, cx, cy, r: side === 0 ? 3 : 5});
    }

    marks() {
        const {map, row, film: {mark, isCall}} = this;
        const {tracks, others} = map.view;
        const visible = (place) => place && map.shows(place);
        const dots = (track) => {
            const seen = track.filter(visible);
            return seen.length > 250 ? '' : seen.map((place) => `M${map.place(place).join(' ')}h0`).join('');
        };
        const marked = mark !== null && tracks.map((track) => track[mark] ?? track[mark - 1]).find(visible);
        return [
            others[row].map((box) => svg('path', {class: 'other', d: map.outline(box)})),
            tracks.map((track, side) => [
                track[row] && svg('path', {class: `body series-${side}`, d: map.outline(track[row][2])}),
                svg('path', {class: `curve series-${side}`, d: map.line(track)}),
                svg('path', {class: `dots series-${side}`, d: dots(track)})]),
            marked && this.flag(map.place(marked), isCall ? 'after the call' : null),
            tracks.map((track, side) => visible(track[row]) && FilmView.dot(side, map.place(track[row]))),
        ];
    }

    /** Its label goes to whichever side of the point hides the least of the paths. */
    flag([x, y], words) {
        const {map, film: {frames, mark, markLabel}} = this;
        const label = words ?? `frame ${frames[mark]}: ${markLabel}`;
        const half = label.length * 3.6 + 10;
        const within = (value, margin, size) => Math.min(Math.max(value, margin), size - margin);
        const points = map.view.tracks.flat().filter(Boolean).map((place) => map.place(place));
        const choices = [[1, -1], [-1, -1], [1, 1], [-1, 1], [0, -1.5], [0, 1.5]].map(([across, down]) => {
            const at = [within(x + across * (half + 24), half + 4, map.width), within(y + down * 44, 30, map.height)];
            const hides = ([px, py]) => Math.abs(px - at[0]) < half + 12 && Math.abs(py - at[1]) < 24;
            return {at, cost: points.filter(hides).length + (hides([x, y]) ? points.length : 0)};
        });
        const [centre, middle] = choices.reduce((best, other) => other.cost < best.cost ? other : best).at;
        const end = [Math.min(Math.max(x, centre - half + 11), centre + half - 11), middle];
        const share = 11 / Math.max(Math.hypot(end[0] - x, end[1] - y), 11);
        return svg('g', {class: `flag ${this.compares ? 'bad' : ''}`},
            svg('circle', {cx: x, cy: y, r: 11}),
            svg('path', {d: `M${x + (end[0] - x) * share} ${y + (end[1] - y) * share}L${end.join(' ')}`}),
            svg('rect', {x: centre - half, y: middle - 11, width: 2 * half, height: 22, rx: 11}),
            svg('text', {x: centre, y: middle + 4, 'text-anchor': 'middle'}, label));
    }
}
