// What became of each frame of a movie: a strip for the whole of it, and one for each level.
/* global html, svg, card, fill, grouped, counted */
/* exported Timeline */
'use strict';

// The verdicts after these are the causes outside the model.
const EXACT = 1;
const DIFFERING = 2;
const CAUSE_COLOURS = 8;

/** `counts` are pairs of a verdict and a number of frames. */
function sliceOf([first, last, level, ...flat]) {
    const counts = Array.from({length: flat.length / 2}, (_, index) => flat.slice(2 * index, 2 * index + 2));
    return {first, last, level, counts: new Map(counts), frames: counts.reduce((sum, [, count]) => sum + count, 0)};
}

/** Rounded down, so that 100.0% means all. */
function shareOf(part, whole) {
    return `${(Math.floor(1000 * part / whole) / 10).toFixed(1)}%`;
}

class Timeline {
    constructor({verdicts, levels, strips, leftOut}) {
        Object.assign(this, {verdicts, levels, singled: null});
        const causes = [...verdicts.keys()].filter((verdict) => verdict > DIFFERING);
        causes.sort((one, other) => verdicts[other][1] - verdicts[one][1]);
        this.stack = [EXACT, ...causes, DIFFERING];
        this.colours = new Map([[EXACT, 'exact'], [DIFFERING, 'differing'],
            ...causes.map((verdict, rank) => [verdict, `cause-${Math.min(rank, CAUSE_COLOURS)}`])]);
        this.readout = html('p', {class: 'readout'});
        this.element = card('timeline', 'The frames that update the player',
            html('div', {class: 'buttons'}, [EXACT, DIFFERING, ...causes].map((verdict) => this.key(verdict))),
            html('div', {class: 'strips'}, strips.map((strip) => this.strip(strip))),
            leftOut > 0 && html('p', {class: 'aside'}, `${counted(leftOut, 'more strip')} did not fit in the page.`),
            this.readout);
        this.describe(null);
    }

    key(verdict) {
        const [name, count] = this.verdicts[verdict];
        return html('button',
            {type: 'button', 'data-verdict': verdict, 'aria-pressed': false, click: () => this.singleOut(verdict)},
            html('span', {class: `swatch ${this.colours.get(verdict)}`}), name,
            html('span', {class: 'aside'}, ` ${grouped(count)}`));
    }

    singleOut(verdict) {
        this.singled = this.singled === verdict ? null : verdict;
        for (const part of this.element.querySelectorAll('[data-verdict]')) {
            const chosen = Number(part.dataset.verdict) === this.singled;
            if (part instanceof HTMLButtonElement) {
                part.setAttribute('aria-pressed', chosen);
            } else {
                part.classList.toggle('faded', this.singled !== null && !chosen);
            }
        }
    }

    strip({title, isMovie, slices: packed}) {
        const slices = packed.map(sliceOf);
        const total = (count) => slices.reduce((sum, slice) => sum + count(slice), 0);
        const frames = total((slice) => slice.frames);
        const exact = total(({counts}) => counts.get(EXACT) ?? 0);
        const differing = total(({counts}) => counts.get(DIFFERING) ?? 0);
        const figures = `${counted(frames, 'frame')}, ${shareOf(exact, frames)} exact`;
        const point = (event) => {
            const {left, width} = event.currentTarget.getBoundingClientRect();
            this.describe(slices[Math.floor((event.clientX - left) / width * slices.length)]);
        };
        return html('div', {class: isMovie ? 'strip whole' : 'strip'},
            html('span', {class: 'name', title}, title),
            html('div', {},
                svg('svg', {viewBox: `0 -0.25 ${slices.length} 1.25`, preserveAspectRatio: 'none', role: 'img',
                    'aria-label': figures, pointermove: point, pointerdown: point}, this.bars(slices)),
                isMovie && this.visits(slices)),
            html('span', {class: 'aside'}, figures,
                differing > 0 && html('b', {class: 'refuted'}, `, ${grouped(differing)} differing`)));
    }

    /** One differing frame is too thin to see in its slice, so a mark above the slice shows it too. */
    bars(slices) {
        const filled = slices.map(() => 0);
        return this.stack.map((verdict) => {
            let path = '';
            for (const [index, {counts, frames}] of slices.entries()) {
                if (counts.has(verdict)) {
                    const height = counts.get(verdict) / frames;
                    filled[index] += height;
                    path += `M${index} ${1 - filled[index]}h1v${height}h-1z`;
                    path += verdict === DIFFERING ? `M${index} -0.25h1v0.2h-1z` : '';
                }
            }
            return path !== '' && svg('path', {d: path, class: this.colours.get(verdict), 'data-verdict': verdict});
        });
    }

    /** The levels along a movie, and its first and last frames. */
    visits(slices) {
        const visits = [];
        for (const {level} of slices) {
            if (visits.at(-1)?.level !== level) {
                visits.push({level, length: 0});
            }
            visits.at(-1).length += 1;
        }
        const label = ({level, length}) => {
            const element = html('span', {title: this.levels[level]}, html('span', {}, this.levels[level]));
            element.style.width = `${100 * length / slices.length}%`;
            return element;
        };
        return [html('div', {class: 'visits'}, visits.map(label)), html('div', {class: 'bar aside'},
            [slices[0].first, slices.at(-1).last].map((frame) => html('span', {}, `frame ${frame}`)))];
    }

    describe(slice) {
        if (!slice) {
            fill(this.readout, 'Point at a strip for its frames. Choose a colour above to see it alone.');
            return;
        }
        const {first, last, level, counts} = slice;
        const parts = [...counts].map(([verdict, count]) => `${grouped(count)} ${this.verdicts[verdict][0]}`);
        fill(this.readout, html('b', {}, first === last ? `Frame ${first}` : `Frames ${first}..${last}`),
            ` ${first === last ? 'in' : 'from'} ${this.levels[level]}: ${parts.join(', ')}`);
    }
}
