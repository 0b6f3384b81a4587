"""What the module's tests share. They run in the project's root, with PYTHONPATH and LOCKSTEP_PROGRAM set."""
import json
import os
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import lockstep

FALL = 'sonic1/object_fall'
RECORDINGS = Path('tests/recordings')


def world(game, name):
    return lockstep.World(RECORDINGS / game / 'worlds' / f'{name}.json')


def bits(number):
    return struct.pack('<f', number)


def word(value):
    return (value + 0x8000) % 0x10000 - 0x8000


def object_fall(sonic):
    for axis in 'xy':
        pixels, sonic[axis + '_sub'] = divmod(sonic[axis + '_sub'] + 256 * sonic[axis + '_speed'], 0x10000)
        sonic[axis] = word(sonic[axis] + pixels)
    sonic['y_speed'] = word(sonic['y_speed'] + 0x38)
    return sonic


class ModuleTest(unittest.TestCase):
    def folder(self):
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    def json_file(self, **members):
        path = self.folder() / 'file.json'
        path.write_text(json.dumps({'format': 1, **members}))
        return path

    def refused(self, pattern):
        return self.assertRaisesRegex(lockstep.Error, pattern)

    def output(self, *command, status=0, **options):
        run = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run.stdout

    def program(self, *arguments, status=0):
        return self.output(os.environ['LOCKSTEP_PROGRAM'], *arguments, status=status)

    def python(self, code, **options):
        return self.output(sys.executable, '-c', code, **options)
