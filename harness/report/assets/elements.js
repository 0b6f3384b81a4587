// Makes elements. Text only ever becomes a text node or an attribute's value, never markup.
/* exported html, svg, button, card, table, fill, grouped, counted, ticks, whenResized */
'use strict';

/** Children may be nested in arrays. Those that are null, undefined or false are left out. */
function fill(element, ...children) {
    element.replaceChildren();
    for (const child of children.flat(Infinity)) {
        if (child !== null && child !== undefined && child !== false) {
            element.append(child);
        }
    }
    return element;
}

function dress(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === 'function') {
            element.addEventListener(name, value);
        } else {
            element.setAttribute(name, value);
        }
    }
    return fill(element, children);
}

/** An attribute that is a function listens for the event of its name. */
function html(tag, attributes = {}, ...children) {
    return dress(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
    return dress(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function button(text, click, title = text) {
    return html('button', {type: 'button', title, click}, text);
}

function card(style, title, ...children) {
    return html('section', {class: `card ${style}`}, title ? html('h3', {}, title) : null, children);
}

/** The first row is the header, unless it is blank. `alignment` has < or > for each column. */
function table([header, ...rows], alignment) {
    const row = (tag, cells) => html('tr', {}, cells.map(
        (cell, index) => html(tag, {class: alignment[index] === '>' ? 'number' : ''}, cell)));
    return html('div', {class: 'scrolls'}, html('table', {},
        header.some(Boolean) && html('thead', {}, row('th', header)),
        html('tbody', {}, rows.map((cells) => row('td', cells)))));
}

function grouped(number) {
    return number.toLocaleString('en-US');
}

function counted(number, noun) {
    return `${grouped(number)} ${noun}${number === 1 ? '' : 's'}`;
}

/** Round numbers from `low` to `high`, no nearer to each other than `least`. */
function ticks(low, high, least) {
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const first = Math.ceil(low / step);
    const count = Math.min(Math.floor(high / step) - first + 1, 100);
    return Array.from({length: count}, (_, index) => Number(((first + index) * step).toPrecision(14)));
}

/** Calls `draw` with the element's size, once it has one and whenever that changes. */
function whenResized(element, draw) {
    new ResizeObserver(([{contentRect: {width, height}}]) => width > 0 && draw(width, height)).observe(element);
}
