// One field over a film's frames.
/* global html, svg, fill, ticks, whenResized */
/* exported FieldPlot */
'use strict';

class FieldPlot {
    /** `seek` is given the index of the row that the reader points at. */
    constructor(film, column, seek) {
        Object.assign(this, {film, column, row: 0, left: 0, right: 0});
        // Bits that stand for NaN or infinity are written in hex, and have no height.
        this.numbers = column.cells.map((cells) => cells.map(
            (cell) => cell === null || cell.startsWith('0x') ? NaN : Number(cell.split('|')[0])));
        this.readout = html('span', {class: 'readout'});
        this.cursor = svg('path', {class: 'cursor'});
        const point = (event) => {
            if (event.buttons === 1) {
                const x = event.clientX - this.picture.getBoundingClientRect().left;
                seek(Math.round((x - this.left) / (this.right - this.left) * (film.frames.length - 1)));
            }
        };
        this.picture = svg('svg', {role: 'img', 'aria-label': `${column.name} over time`, pointerdown: point,
            pointermove: point});
        const frame = html('div', {class: column.firstDiffering < 0 ? 'chart' : 'chart with-lane'}, this.picture);
        this.element = html('figure', {class: 'plot'},
            html('figcaption', {}, html('b', {title: column.about}, column.name), this.readout), frame);
        whenResized(frame, (width, height) => this.draw(width, height));
    }

    x(row) {
        return this.left + (this.right - this.left) * row / Math.max(this.film.frames.length - 1, 1);
    }

    static extent(numbers) {
        const finite = numbers.filter(Number.isFinite);
        return finite.length === 0 ? [0, 0]
            : [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))];
    }

    draw(width, height) {
        const {film, column, numbers} = this;
        const [least, most] = FieldPlot.extent(numbers.flat());
        const spare = (most / 12 - least / 12) || Math.max(1, Math.abs(most) / 1e6);
        const [low, high] = [least - spare, most + spare];
        const bottom = height - (column.firstDiffering < 0 ? 20 : 48);
        const y = (value) => bottom - (value / 2 - low / 2) / (high / 2 - low / 2) * (bottom - 4);
        const whole = numbers.flat().every((value) => !Number.isFinite(value) || Number.isInteger(value));
        const levels = ticks(low, high, Math.max((high - low) / 4, whole ? 1 : 0));
        Object.assign(this, {height, right: width - 14,
            left: Math.max(48, 10 + 6.5 * Math.max(...levels.map((level) => String(level).length)))});
        const line = (values) => values.map((value, row) => Number.isFinite(value) && Number.isFinite(y(value))
            ? `${Number.isFinite(values[row - 1]) ? 'L' : 'M'}${this.x(row).toFixed(1)} ${y(value).toFixed(1)}`
            : '').join('');
        fill(this.picture,
            svg('path', {class: 'grid', d: levels.map((level) => `M${this.left} ${y(level)}H${this.right}`).join('')}),
            levels.map((level) => svg('text', {class: 'ruler', x: this.left - 6, y: y(level) + 4, 'text-anchor': 'end'},
                level)),
            this.frameLabels(),
            film.mark !== null && svg('path', {class: `mark-line ${film.sides.length > 1 ? 'bad' : ''}`,
                d: `M${this.x(film.mark)} 0V${height - 18}`}),
            numbers.map((values, side) => svg('path', {class: `curve series-${side}`, d: line(values)})),
            column.firstDiffering >= 0 && this.lane(height - 32),
            this.cursor);
        this.show(this.row);
    }

    frameLabels() {
        const {frames} = this.film;
        const [first, last] = [Number(frames[0]), Number(frames[frames.length - 1])];
        const gap = 30 + 8 * String(last).length;
        return ticks(first, last, Math.max(1, (last - first) * gap / (this.right - this.left)))
            .map((frame) => frames.indexOf(String(frame))).filter((row) => row >= 0)
            .map((row) => svg('text', {class: 'ruler', x: this.x(row), y: this.height - 4, 'text-anchor': 'middle'},
                frames[row]));
    }

    /** Two lines can lie on each other and still differ. Here every row that differs has a bar, however little. */
    lane(middle) {
        const [original, port] = this.numbers;
        const gaps = port.map((value, row) => value - original[row]);
        const largest = FieldPlot.extent(gaps.map(Math.abs))[1];
        const bars = gaps.map((gap, row) => {
            const signed = Number.isFinite(gap) && gap !== 0;
            const length = signed ? -Math.sign(gap) * (3 + 9 * Math.abs(gap) / largest) : 6;
            const foot = signed ? middle : middle - 3;
            return this.column.differs[row] ? `M${this.x(row).toFixed(1)} ${foot}v${length}` : '';
        });
        return [svg('path', {class: 'grid', d: `M${this.left} ${middle}H${this.right}`}),
            svg('text', {class: 'ruler', x: this.left - 6, y: middle + 4, 'text-anchor': 'end'}, '\u2260'),
            svg('path', {class: 'bars', d: bars.join(''),
                'stroke-width': Math.min(Math.max((this.x(1) - this.x(0)) * 0.7, 1), 5)})];
    }

    show(row) {
        const {cells, differs} = this.column;
        const value = (side) => html('span', {class: `series-${side}`}, cells[side][row]?.split('|')[0] ?? '\u2013');
        this.row = row;
        const same = cells.every((side) => side[row] !== null) ? ' = ' : ', ';
        fill(this.readout, value(0), cells.length > 1 && [differs[row] ? ' \u2260 ' : same, value(1)]);
        this.cursor.setAttribute('d', this.height ? `M${this.x(row)} 0V${this.height - 18}` : '');
    }
}
