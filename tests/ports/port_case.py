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
OPEN_SKY = ROOT / 'tests/recordings/sonic1/worlds/void.json'
MEND_DRAG = ('Math.trunc(sonic.xSpeed / 32)', 'sonic.xSpeed >> 5')


class PortTest(unittest.TestCase):
    program = None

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

    def output(self, status, *arguments):
        run = subprocess.run([self.program, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True)
        self.assertEqual(run.returncode, status, run.stderr + run.stdout)
        return run.stdout

    def report(self, status, *arguments):
        return json.loads(self.output(status, *arguments, '--json'))


def main():
    PortTest.program = Path(sys.argv.pop(1)).resolve()
    unittest.main()
