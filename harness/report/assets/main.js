// Lays out the page from its data, which ../src/page writes.
/* global html, card, table, grouped, CaseBrowser, SpotBrowser, Timeline */
'use strict';

function masthead({command, tone, verdict, summary, facts}) {
    const sign = {good: '\u2713', close: '\u2248', bad: '\u2715'}[tone];
    return html('header', {class: tone},
        html('div', {},
            html('p', {class: 'command'}, html('b', {}, 'lockstep'), ` ${command}`),
            html('h1', {}, sign && html('span', {class: 'sign', 'aria-hidden': true}, sign), verdict),
            html('p', {class: 'summary'}, summary)),
        html('dl', {}, facts.map(([name, value]) => [html('dt', {}, name), html('dd', {}, value)])));
}

function section({title, items, rows, alignment, leftOut}) {
    return card(rows ? 'wide' : '', title,
        rows ? table(rows, alignment) : html('ul', {class: 'scrolls'}, items.map((item) => html('li', {}, item))),
        leftOut > 0 && html('p', {class: 'aside'}, `${grouped(leftOut)} more did not fit in the page.`));
}

function main() {
    const data = JSON.parse(document.getElementById('data').textContent);
    const browsers = [data.timeline && new Timeline(data.timeline),
        data.cases.length > 0 && new CaseBrowser(data.cases, data.casesLeftOut),
        data.spots && new SpotBrowser(data.spots)].filter(Boolean);
    document.body.append(masthead(data), html('main', {}, browsers.map(({element}) => element),
        browsers.length > 0 && data.sections.length > 0 && html('h2', {class: 'rest'}, 'About this run'),
        html('div', {class: 'sections'}, data.sections.map(section))));
}

main();
