// What a scan found: a map of the level from above, and a table. What is chosen in one is chosen in the other.
/* global html, svg, button, card, fill, grouped, counted, whenResized, TerrainMap, boxAround, inkKeys, key */
/* exported SpotBrowser */
'use strict';

const ROW_HEIGHT = 28;
/** By kind: a shape around the pen, and a colour. */
const SHAPES = ['m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z', 'm-3.5-3.5h7v7h-7z',
    'm0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z', 'm0-7l6.5 11.5h-13z'];
const COLOURS = [0, 2, 3, 1];

/** Only the rows in sight exist, so that tens of thousands scroll as well as ten. */
class SpotTable {
    constructor(header, all, choose) {
        Object.assign(this, {header, choose, rows: [], lines: new Map(), order: null});
        this.body = html('tbody');
        this.heads = header.map((name, column) => html('th', {}, button(name, () => this.sortBy(column),
            `Sort by ${name}`)));
        const letters = header.map(
            (name, column) => all.reduce((most, {cells}) => Math.max(most, cells[column].length), name.length + 1));
        this.heads.forEach((head, column) => head.style.setProperty('min-width', `${letters[column] + 2}ch`));
        this.element = html('div', {class: 'scrolls spot-table', tabindex: 0,
            'aria-label': 'Spots. The up and down arrows choose', scroll: () => this.draw(),
            keydown: (event) => this.press(event)},
        html('table', {}, html('thead', {}, html('tr', {}, this.heads)), this.body));
        whenResized(this.element, () => this.draw());
    }

    sortBy(column) {
        this.order = {column, sign: this.order?.column === column ? -this.order.sign : 1};
        this.heads.forEach((head) => head.removeAttribute('aria-sort'));
        this.heads[column].setAttribute('aria-sort', this.order.sign > 0 ? 'ascending' : 'descending');
        this.element.scrollTop = 0;
        this.setRows(this.rows);
    }

    setRows(rows) {
        this.rows = rows;
        if (this.order) {
            const {column, sign} = this.order;
            const numeric = rows.every(({cells}) => !Number.isNaN(Number(cells[column])));
            const value = ({cells}) => numeric ? Number(cells[column]) : cells[column];
            const rank = this.header[column] === 'kind' ? ({kind}) => kind : value;
            this.rows = rows.map((row) => [rank(row), row]).sort(([a], [b]) => sign * ((a > b) - (a < b)))
                .map(([, row]) => row);
        }
        this.draw();
    }

    show(chosen) {
        const {element} = this;
        const top = this.rows.indexOf(chosen) * ROW_HEIGHT;
        this.chosen = chosen;
        element.scrollTop = Math.max(Math.min(element.scrollTop, top), top + 2 * ROW_HEIGHT + 2 - element.clientHeight);
        this.draw();
    }

    press(event) {
        const stride = {ArrowUp: -1, ArrowDown: 1}[event.key];
        const row = stride && this.rows[this.rows.indexOf(this.chosen) + stride];
        if (row) {
            event.preventDefault();
            this.choose(row);
        }
    }

    draw() {
        const {rows, element} = this;
        const count = Math.ceil(element.clientHeight / ROW_HEIGHT) + 20;
        const first = Math.max(Math.min(Math.floor(element.scrollTop / ROW_HEIGHT) - 10, rows.length - count), 0);
        const spacer = (hidden) => {
            const line = html('tr', {'aria-hidden': true});
            line.style.setProperty('height', `${Math.max(hidden, 0) * ROW_HEIGHT}px`);
            return line;
        };
        // A row that stays in sight keeps its element.
        this.lines = new Map(rows.slice(first, first + count).map(
            (row) => [row, this.lines.get(row) ?? this.line(row)]));
        this.lines.forEach((line, row) => line.setAttribute('aria-selected', row === this.chosen));
        fill(this.body, spacer(first), [...this.lines.values()], spacer(rows.length - first - count));
    }

    line(row) {
        return html('tr', {class: row.refuted ? 'spot refuted' : 'spot', click: () => this.choose(row)},
            row.cells.map((cell) => html('td', {}, cell)));
    }
}

class SpotBrowser {
    constructor(spots) {
        const {view, bounds, rows, kinds, found, header, poses} = this.spots = spots;
        this.table = new SpotTable(header, rows, (row) => this.choose(row));
        const home = boxAround([bounds.slice(0, 2), bounds.slice(2), ...rows.map(({at}) => at)], view.stature);
        this.map = new TerrainMap(view, home, {marks: () => this.marks(), picked: (x, y) => this.pick(x, y),
            moved: () => this.inView.checked && this.list()});
        this.map.setExtra(poses[0]?.layers ?? []);
        const tick = (checked) => Object.assign(html('input', {type: 'checkbox', change: () => this.filter()}),
            {checked});
        Object.assign(this, {kindTicks: kinds.map(() => tick(true)), inView: tick(false), inPose: tick(false)});
        this.count = html('span', {class: 'aside'});
        this.details = html('div', {class: 'details', 'aria-live': 'polite'},
            html('span', {class: 'aside'}, rows.length > 0 && 'Choose a mark or a row to see its triangles.'));
        const leftOut = found.reduce((sum, count) => sum + count) - rows.length;
        const notes = [
            leftOut > 0 && `${counted(leftOut, 'row')} did not fit in the page, which has the first of each kind. ` +
                'The command printed them all.',
            view.leftOut > 0 && `The map leaves out the ${counted(view.leftOut, 'smallest triangle')}.`,
        ].filter(Boolean);
        this.element = html('div', {class: 'spots'},
            html('div', {class: rows.length > 0 ? 'beside' : ''},
                card('stage', null,
                    html('div', {class: 'bar'}, html('span', {class: 'aside'}, view.caption),
                        button('Whole level', () => this.map.fit(home))),
                    this.map.element,
                    html('div', {class: 'legend'}, inkKeys([...view.layers, ...poses[0]?.layers ?? []]))),
                rows.length > 0 && card('fields', null,
                    html('div', {class: 'filters'}, kinds.map((name, kind) => html('label', {}, this.kindTicks[kind],
                        key(`${name} ${grouped(found[kind])}`, this.shapes(kind, ['M11 6']))))),
                    html('div', {class: 'filters'}, html('label', {}, this.inView, 'only those in view'),
                        poses.length > 0 && html('label', {}, this.inPose, 'only this pose'), this.count),
                    this.table.element, this.details)),
            notes.length > 0 && html('ul', {class: 'notes'}, notes.map((note) => html('li', {}, note))));
        this.filter();
    }

    filter() {
        const pose = this.chosen?.pose ?? 0;
        this.shown = this.spots.rows.filter(
            (row) => this.kindTicks[row.kind].checked && (!this.inPose.checked || row.pose === pose));
        this.list();
        this.map.reveal(null);
    }

    list() {
        this.table.setRows(this.inView.checked ? this.shown.filter(({at}) => this.map.shows(at)) : this.shown);
        this.count.textContent = counted(this.table.rows.length, 'row');
    }

    /** Marks may lie on each other, so another click on the same place takes the next. */
    pick(x, y) {
        const near = this.map.near(this.shown.map(({at}) => at), x, y).map((index) => this.shown[index]);
        const again = this.lastClick && Math.hypot(x - this.lastClick[0], y - this.lastClick[1]) < 2;
        this.lastClick = [x, y];
        if (near.length > 0) {
            this.choose(near[again ? (near.indexOf(this.chosen) + 1) % near.length : 0]);
        }
    }

    choose(row) {
        const {poses, kinds, view} = this.spots;
        const pose = poses[row.pose];
        this.chosen = row;
        this.map.setExtra(pose?.layers ?? []);
        this.map.reveal(row.at);
        fill(this.details,
            html('div', {class: 'bar'},
                html('span', {}, html('b', {}, kinds[row.kind]),
                    ` at ${view.across} ${row.at[0]}, ${view.down} ${row.at[1]}`,
                    pose && `, with ${pose.name}`),
                button('Close-up', () => this.map.fit(boxAround([row.at], view.stature * 1.5)))),
            html('div', {class: 'legend'},
                row.floor && key('its floor', svg('path', {class: 'its-floor', d: 'M2 11L11 1L20 11z'})),
                row.ceiling && key('its ceiling', svg('path', {class: 'its-ceiling', d: 'M2 11L11 1L20 11z'})),
                pose?.layers === null && 'The objects of this pose did not fit in the page.'),
            row.remarks.map((remark) => html('p', {}, remark)));
        this.table.show(row);
    }

    shapes(kind, moves) {
        // Two kinds get the looks that differ most.
        const [colour, shape] = this.spots.kinds.length === 2 ? [kind, 2 * kind] : [COLOURS[kind % 4], kind % 4];
        return svg('path', {class: `shape series-${colour}`, d: moves.map((move) => move + SHAPES[shape]).join('')});
    }

    marks() {
        const {map, chosen} = this;
        // One mark does for all of its kind that fall on the same pixels.
        const moves = this.spots.kinds.map(() => new Map());
        for (const {at, kind} of this.shown.filter((row) => map.shows(row.at))) {
            const [x, y] = map.place(at);
            moves[kind].set((x >> 1) * 65536 + (y >> 1), `M${x.toFixed(1)} ${y.toFixed(1)}`);
        }
        const triangle = (style, corners) => corners && svg('path',
            {class: style, d: map.line([0, 2, 4, 0].map((index) => corners.slice(index, index + 2)))});
        const [cx, cy] = chosen ? map.place(chosen.at) : [];
        return [moves.map((ofKind, kind) => this.shapes(kind, [...ofKind.values()])),
            chosen && [triangle('its-floor', chosen.floor), triangle('its-ceiling', chosen.ceiling),
                svg('g', {class: 'flag'}, svg('circle', {cx, cy, r: 12}))]];
    }
}
