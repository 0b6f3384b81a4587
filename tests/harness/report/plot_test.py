"""`lockstep plot`."""
import csv
import re
import shlex
from xml.etree import ElementTree

import page_case
from page_case import JUMP, ROOT, WALL_KICKS

FIVE_JUMPS = ROOT / 'docs/examples/five-jumps'


def of_class(picture, name):
    return [element for element in picture.iter() if name in element.get('class', '').split()]


def texts(picture, name):
    return [element.text for element in of_class(picture, name)]


def lines(picture):
    """The points of each curve. Those of the legend are relative, and so have only one."""
    curves = [re.findall(r'[ML](\S+) ([-\d.]+)', curve.get('d')) for curve in of_class(picture, 'curve')
              if 'h' not in curve.get('d')]
    return [[(float(x), float(y)) for x, y in curve] for curve in curves]


class Plots(page_case.PageTest):
    def plot(self, *arguments):
        self.run_lockstep(0, 'plot', *arguments, '-o', self.folder / 'plot.svg')
        return ElementTree.parse(self.folder / 'plot.svg').getroot()

    def trace(self, scenario):
        rows = csv.DictReader(self.run_lockstep(0, 'run', scenario).stdout.splitlines())
        return [{name: float(value) for name, value in row.items()} for row in rows]

    def test_the_five_jumps_are_what_the_manual_s_command_gives(self):
        manual = (ROOT / 'docs/pictures.md').read_text().replace('\\\n', '')
        [command] = re.findall(r'^    lockstep plot (.*) -o five-jumps.svg$', manual, re.MULTILINE)
        self.plot(*shlex.split(command))
        self.assertEqual((self.folder / 'plot.svg').read_text(), (ROOT / 'docs/images/five-jumps.svg').read_text())

    def test_apex_and_airtime_are_those_of_the_traces(self):
        games = {'sonic': (lambda row: -row['y'] - row['y_sub'] / 65536 - row['y_radius'], lambda row: row['in_air']),
                 'mario': (lambda row: row['y'], lambda row: int(row['action']) & 0x800),
                 'willy': (lambda row: -row['y'], lambda row: row['airborne']),
                 'stos-willy': (lambda row: -row['y'], lambda row: row['jumping']),
                 'hero': (lambda row: -row['y'], lambda row: row['airborne'])}
        picture = self.plot(*(FIVE_JUMPS / f'{name}.json' for name in games))
        self.assertEqual(texts(picture, 'title'), ['sonic1', 'sm64', 'manic-miner', 'stos-miner', 'tonypa'])
        for legend, (name, (feet, in_air)) in zip(of_class(picture, 'legend'), games.items(), strict=True):
            rows = self.trace(FIVE_JUMPS / f'{name}.json')
            apex, airtime = (float(text.split()[1]) for text in texts(legend, 'remark'))
            self.assertAlmostEqual(apex, max(map(feet, rows)) - feet(rows[0]), delta=0.005)
            self.assertEqual(airtime, sum(1 for row in rows if in_air(row)))

    def test_a_path_lies_where_the_terrain_s_coordinates_put_it(self):
        picture = self.plot(FIVE_JUMPS / 'hero.json')
        [terrain] = picture.findall('{*}svg')
        left, top, width, _ = map(float, terrain.get('viewBox').split())
        scale = width / float(terrain.get('width'))
        for (x, y), row in zip(lines(picture)[0], self.trace(FIVE_JUMPS / 'hero.json'), strict=True):
            self.assertAlmostEqual(left + (x - float(terrain.get('x'))) * scale, row['x'], delta=0.1)
            self.assertAlmostEqual(top + (y - float(terrain.get('y'))) * scale, row['y'], delta=0.1)
        self.assertRegex(of_class(terrain, 'solid')[0].get('d'), r'M-?\d+ 210H\d+V240')

    def test_a_jump_that_has_not_landed_is_a_lower_bound(self):
        self.assertIn('airtime \u2265 8 frames', texts(self.plot(JUMP, '--frames', '..10'), 'remark')[-1])

    def test_a_flight_that_began_earlier_or_that_wraps_has_no_figures(self):
        for arguments in (JUMP, '--frames', '10..'), (page_case.RECORDINGS / 'manic-miner/quirks/top-wrap.json',):
            self.assertNotIn('apex', str(texts(self.plot(*arguments), 'remark')))

    def test_fields_on_two_sides(self):
        picture = self.plot(JUMP, '--fields', 'y,y_speed', '--frames', '5..20', '--on', 'reference',
                            '--on', self.drifting('y', 9))
        self.assertEqual(texts(picture, 'title'), ['y', 'y_speed'])
        y, other_y, speed, other_speed = lines(picture)
        self.assertEqual([a != b for a, b in zip(y, other_y)], [frame > 9 for frame in range(5, 21)])
        self.assertEqual(speed, other_speed)

    def test_a_long_run_is_thinned_and_keeps_its_spike(self):
        inputs = [{'frames': 10001}, {'frames': 1, 'buttons': ['right']}, {'frames': 10000}]
        picture = self.plot(self.write('long.json', {'format': 1, 'game': 'stos-miner', 'inputs': inputs}),
                            '--fields', 'speed')
        [line] = lines(picture)
        self.assertLess(len(line), 2600)
        self.assertEqual(len({y for _, y in line}), 2)
        self.assertIn('8 frames to a point', texts(picture, 'remark'))

    def test_views(self):
        for view, words in ('side', 'z and y, from the side, cut at x = 0.5'), ('top', 'x and z, from above'):
            self.assertIn(words, texts(self.plot(WALL_KICKS, '--view', view), 'remark'))

    def test_refusals(self):
        silent = self.tampered("if op == 'step': del reply['state']['x']")
        for arguments, words in [(['--fields', 'y_sped'], 'did you mean "y_speed"'),
                                 (['--fields', 'y[2]'], 'expected y;'),
                                 (['--view', 'top'], 'only from the side'), (['--view', 'front'], 'unknown view'),
                                 (['--frames', '100..'], 'ends on frame 72'), ([JUMP] * 64, 'limit'),
                                 (['--on', silent], "does not report the player's position"),
                                 (['--on', silent, '--fields', 'x'], 'does not report x')]:
            self.assertIn(words, self.run_lockstep(2, 'plot', JUMP, *arguments, '-o', self.folder / 'plot.svg').stderr)
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == '__main__':
    page_case.main()
