// The failures of a run, or its route: a list to choose from, and the one that is chosen.
/* global html, button, card, table, fill, grouped, counted, whenResized, FilmView */
/* exported CaseBrowser */
'use strict';

const CASES_LISTED_AT_ONCE = 500;

/** What the check itself found, as the terminal has it. */
function finding({heading, fields = [], remarks = [], hints = []}) {
    return heading ? card('finding', heading, html('div', {class: 'halves'},
        fields.length > 1 && table(fields, '<>>>'),
        remarks.length + hints.length > 0 && html('ul', {},
            remarks.map((remark) => html('li', {}, remark)),
            hints.map((hint) => html('li', {class: 'hint'}, html('b', {}, 'Hint '), hint))))) : null;
}

function disassembly({path = [], pathSide}) {
    const listing = html('div', {class: 'scrolls', tabindex: 0}, html('table', {}, html('tbody', {}, path.map(
        ([mark, ...cells]) => html('tr', {class: mark === '>' ? 'blamed' : ''},
            cells.map((cell) => html('td', {}, cell)))))));
    whenResized(listing, (_, height) => {
        listing.scrollTop = (listing.querySelector('.blamed')?.offsetTop ?? 0) - height * 0.8;
    });
    return path.length > 0 && card('code', `The path through the code, on ${pathSide}`, listing);
}

/** The table of a call has its scalars already. */
function startValues({start = [], film}) {
    return start.some((item) => !film?.isCall || item.includes('[')) && card('', 'The state that led to it',
        html('p', {class: 'words'}, start.map((item) => [html('code', {}, item), ' '])));
}

class CaseBrowser {
    constructor(cases, leftOut) {
        Object.assign(this, {cases, leftOut, listed: CASES_LISTED_AT_ONCE});
        this.article = html('article');
        this.list = html('div', {class: 'choices'});
        this.filter = html('input', {type: 'search', placeholder: 'Filter', 'aria-label': 'Filter by name or field',
            input: () => this.showList()});
        const several = cases.length > 1;
        this.element = html('div', {class: several ? 'with-list' : ''},
            several && html('nav', {class: 'card', 'aria-label': 'Cases'},
                html('h3', {}, counted(cases.length + leftOut, 'difference')),
                cases.length > 8 && this.filter, this.list),
            this.article);
        window.addEventListener('hashchange', () => this.choose());
        document.addEventListener('keydown', (event) => {
            if (!event.defaultPrevented && event.target !== this.filter &&
                !event.ctrlKey && !event.metaKey && !event.altKey) {
                this.film?.press(event);
            }
        });
        this.choose();
        this.showList();
    }

    showList() {
        const wanted = this.filter.value.toLowerCase();
        const matching = [...this.cases.entries()].filter(
            ([, {title, brief}]) => `${title} ${brief}`.toLowerCase().includes(wanted));
        const folderOf = ({title}) => title.slice(0, title.lastIndexOf('/') + 1);
        const parts = this.cases.every((one) => folderOf(one) === folderOf(this.cases[0])) ? 1 : 2;
        const more = () => {
            this.listed += CASES_LISTED_AT_ONCE;
            this.showList();
        };
        fill(this.list,
            matching.slice(0, this.listed).map(([index, {title, brief}]) => html('a',
                {href: `#${index + 1}`, title, 'aria-current': index === this.chosen},
                html('span', {}, title.split('/').slice(-parts).join('/')), html('span', {class: 'aside'}, brief))),
            matching.length > this.listed && button(`${grouped(matching.length - this.listed)} more`, more),
            this.leftOut > 0 && html('p', {class: 'aside'},
                `${grouped(this.leftOut)} more did not fit in the page. The command printed them all.`));
    }

    choose() {
        const asked = Number(location.hash.slice(1)) - 1;
        this.chosen = this.cases[asked] ? asked : 0;
        for (const link of this.list.querySelectorAll('a')) {
            link.setAttribute('aria-current', link.hash === `#${this.chosen + 1}`);
        }
        const one = this.cases[this.chosen];
        this.film = one.film ? new FilmView(one.film, one.sides) : null;
        fill(this.article,
            one.title ? html('h2', {}, one.title) : null,
            one.about ? html('p', {class: 'aside about'}, one.about) : null,
            finding(one),
            this.film?.element ?? html('p', {class: 'notes'}, one.noFilm ??
                `Its ${one.fields ? 'picture' : 'details'} did not fit in the page. A report on it alone has room.`),
            disassembly(one),
            startValues(one));
    }
}
