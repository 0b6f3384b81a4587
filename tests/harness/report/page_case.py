"""What the tests of pages and plots share. Each takes the program's path, and then unittest's arguments."""
import json
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
RECORDINGS = ROOT / 'tests/recordings'
JUMP = RECORDINGS / 'sonic1/seed/jump-held.json'
WALL_KICKS = RECORDINGS / 'sm64/glitches/wall-kicks-late.json'
CART = RECORDINGS / 'manic-miner/guardians/over-the-cart.json'
COGS = ROOT / 'docs/examples/scans/cogs.json'
TWO_CAVERNS = ['demo:two-caverns', '--original', 'stub']
PIT = ROOT / 'docs/examples/tutorials/pit.json'

MARKUP = '</script><img src=x onerror=alert(1)><!-- ]]> "\' &amp; @data@ @title@'
HOSTILE = MARKUP + '\x1b[2J\x9b\x7f\u2028\u202e\uffff\n\u00e9'
HOSTILE_AS_SHOWN = MARKUP + r'\x1B[2J\x9B\x7F\u2028\u202E\uFFFF\x0A' + '\u00e9'


def data_of(page):
    [text] = re.findall(r'<script type="application/json" id="data">(.*?)</script>', page.read_text(), re.DOTALL)
    return json.loads(text)


def expand(compact):
    items = []
    for item in compact:
        items.append(items[-1] if item == 0 else item)
    return items


def cells(film, name):
    """The column's cells on each side."""
    [column] = [column for column in film['columns'] if column['name'] == name]
    return expand(column['cells'][0]), expand(column['cells'][-1])


class PageTest(unittest.TestCase):
    program = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.folder / 'page.html'

    def run_lockstep(self, status, *arguments):
        run = subprocess.run([self.program, *map(str, arguments)], cwd=ROOT, capture_output=True, encoding='utf-8')
        self.assertEqual(run.returncode, status, run.stderr + run.stdout[-2000:])
        return run

    def report(self, status, *arguments):
        self.ran = self.run_lockstep(status, *arguments, '--report', self.page)
        return data_of(self.page)

    def film(self, *arguments):
        """That of the first failure."""
        return self.report(1, *arguments)['cases'][0]['film']

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(contents if isinstance(contents, str) else json.dumps(contents))
        return path

    def tampered(self, lines):
        """The reference as a port, with those lines run on each reply."""
        script = ROOT / 'tests/support/tampering.py'
        return 'exec:' + shlex.join([sys.executable, str(script), str(self.program), lines])

    def drifting(self, field, after):
        return self.tampered(f"if frame > {after} and 'state' in reply: reply['state']['{field}'] += 1")

    def wrong_at_clock(self, clock):
        """A Willy who is a pixel too low on the passes that end with that clock."""
        return self.tampered(f"if op == 'step' and reply['state']['clock'] == {clock}: reply['state']['y'] += 1")

    def traces(self, header, original, port):
        return [self.write(name, f'frame,{header}\n' + ''.join(f'{frame},{row}\n' for frame, row in enumerate(rows)))
                for name, rows in (('original.csv', original), ('port.csv', port))]

    def hostile_case(self):
        """A failing case with every kind of trouble in its name, its `about` and its level's name."""
        self.write('world.json', {'format': 1, 'game': 'tonypa', 'level': HOSTILE, 'rows': ['....', '....']})
        name = 'cases/' + HOSTILE.replace('/', '') + '\udcff'
        self.write(name + '.csv', 'frame,x\n0,75\n1,76\n')
        return self.write(name + '.json', {'format': 1, 'game': 'tonypa', 'about': HOSTILE, 'world': '../world.json',
                                           'inputs': [{'frames': 1}]})


def main():
    PageTest.program = Path(sys.argv.pop(1)).resolve()
    unittest.main()
