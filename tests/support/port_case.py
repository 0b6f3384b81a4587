"""What the tests of whole ports share. Each takes the program's path, and then unittest's arguments."""
import json
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SONIC_JS = ROOT / 'docs/examples/sonic-js'
RECORDINGS = ROOT / 'tests/recordings'
JUMP = RECORDINGS / 'sonic1/seed/jump-held.json'
OPEN_SKY = RECORDINGS / 'sonic1/worlds/void.json'
MEND_DRAG = ('Math.trunc(sonic.xSpeed / 32)', 'sonic.xSpeed >> 5')


class PortTest(unittest.TestCase):
    program = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def port(self, lines):
        return 'exec:' + shlex.join(['python3', str(ROOT / 'tests/support/tampering.py'), str(self.program), lines])

    def copy(self, original, rows=None, more_inputs=(), name='case'):
        scenario = json.loads(original.read_text())
        scenario['world'] = str(original.parent / scenario['world'])
        scenario['inputs'] += more_inputs
        (self.folder / f'{name}.json').write_text(json.dumps(scenario))
        lines = original.with_suffix('.csv').read_text().splitlines(keepends=True)
        (self.folder / f'{name}.csv').write_text(''.join(lines[:rows and rows + 1]))
        return self.folder / f'{name}.json'

    def edited(self, script, *edits):
        """A side that runs a copy of the script's folder. Each edit must apply in exactly one place."""
        sources = {path.name: path.read_text() for path in script.parent.glob('*.js')}
        for old, new in edits:
            self.assertEqual(sum(text.count(old) for text in sources.values()), 1, old)
            sources = {name: text.replace(old, new) for name, text in sources.items()}
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in sources.items():
            (folder / name).write_text(text)
        return 'exec:' + shlex.join(['node', str(folder / script.name)])

    def ran(self, status, *arguments):
        run = subprocess.run([self.program, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True)
        self.assertEqual(run.returncode, status, run.stderr + run.stdout)
        return run

    def output(self, status, *arguments):
        return self.ran(status, *arguments).stdout

    def errors(self, status, *arguments):
        return self.ran(status, *arguments).stderr

    def report(self, status, *arguments):
        return json.loads(self.output(status, *arguments, '--json'))


def main():
    PortTest.program = Path(sys.argv.pop(1)).resolve()
    unittest.main()
