"""Runs the program under caps on memory and CPU time, and prints what each run took.

A test takes the program's path, and then unittest's arguments. The caps are several times what is needed: they catch
what is unbounded, and are no test of speed.
"""
import gzip
import json
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterable, Iterator
from pathlib import Path

MIB = 1 << 20
GIB = 1 << 30
LARGEST_FILE = 256 * MIB
MOST_FRAMES = 10_000_000
MOST_TRIANGLES = 1_000_000
LONGEST_MESSAGE = 10_000
SKIPPED = 77

ROOT = Path(__file__).resolve().parents[2]
PIT = ROOT / 'docs/examples/tutorials/pit.json'
HELLO = '{"op": "hello", "protocol": 1, "game": "sonic1"}'
SCENARIO = '{"format": 1, "game": "stos-miner", '
MESH = '{"format": 1, "game": "sm64", '
COLLISION = 'COL_INIT(), COL_VERTEX_INIT(3), COL_VERTEX(0, 0, 0), COL_VERTEX(0, 0, 9), COL_VERTEX(9, 0, 0),\n'
BINDING = '''format = 1
name = "tiny"
cpu = "z80"
memory = [{ at = 0, file = "code.bin" }, { at = 0x8000, size = 0x8000 }]
[routines.work]
entry = 0
registers = { sp = 0xFF00 }
writes = ["a"]
[fields]
a = { type = "u8", register = "a" }
'''

Text = str | Iterable[str]


def repeated(text: str, times: int) -> Iterator[str]:
    """In pieces, since this process's own peak of memory would count as its child's."""
    at_once = max(MIB // len(text), 1)
    for done in range(0, times, at_once):
        yield text * min(at_once, times - done)


def filled(head: str, item: str, tail: str, size: int = LARGEST_FILE) -> Iterator[str]:
    """Exactly `size` characters: as many items as fit, and spaces."""
    count, spare = divmod(size - len(head) - len(tail), len(item))
    yield head
    yield from repeated(item, count)
    yield ' ' * spare + tail


class CappedTest(unittest.TestCase):
    program: Path
    memory = 512 * MIB
    seconds = 20

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, *parts: Text) -> Path:
        with open(self.folder / name, 'w', encoding='utf-8', newline='') as file:
            for part in parts:
                file.writelines([part] if isinstance(part, str) else part)
        return self.folder / name

    def sparse(self, name: str, size: int) -> Path:
        os.truncate(self.write(name), size)
        return self.folder / name

    def packed(self, name: str, head: str, mebibyte: str, times: int) -> Path:
        (self.folder / name).write_bytes(gzip.compress(head.encode()) + gzip.compress(mebibyte.encode()) * times)
        return self.folder / name

    def scenario(self, frames: int) -> Path:
        return self.write('play.json', SCENARIO, f'"inputs": [{{"frames": {frames}, "buttons": ["jump"]}}]}}')

    def play_in(self, world: Path, game: str) -> Path:
        scenario = {'format': 1, 'game': game, 'world': str(world), 'inputs': [{'frames': 30}]}
        return self.write('play.json', json.dumps(scenario))

    def mesh(self, vertices: list[list[int]], triangles: int) -> Path:
        return self.write('mesh.json', MESH, f'"vertices": {vertices}, "triangles": [',
                          repeated('[0,1,2],', triangles - 1), '[0,1,2]]}')

    def binding(self, code: bytes, *parts: Text) -> Path:
        (self.folder / 'code.bin').write_bytes(code)
        return self.write('tiny.toml', *(parts or [BINDING]))

    def port(self, hello: Text, field: str) -> str:
        """A side that answers hello so, and then that the field is always 0."""
        script = 'read -r _; cat "$0"; echo; while read -r _; do echo "$1"; done'
        reply = json.dumps({'state': {field: 0}, 'exit': 'return'})
        return 'exec:' + shlex.join(['sh', '-c', script, str(self.write('hello', hello)), reply])

    def attempt(self, *arguments: object, memory: int = 0, stdin: Path = Path(os.devnull)) -> tuple[int, str]:
        """The exit status and standard error. Standard output is left in the file `out`."""
        def cap() -> None:
            for kind, most in ((resource.RLIMIT_AS, memory or self.memory), (resource.RLIMIT_CPU, self.seconds),
                               (resource.RLIMIT_CORE, 0)):
                resource.setrlimit(kind, (most, most))

        with open(stdin) as source, open(self.folder / 'out', 'w') as out, open(self.folder / 'err', 'w') as err:
            process = subprocess.Popen([self.program, *map(str, arguments)], cwd=self.folder, stdin=source, stdout=out,
                                       stderr=err, preexec_fn=cap)
            _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        print(f'{usage.ru_utime + usage.ru_stime:6.2f} s {usage.ru_maxrss >> 10:5} MiB  status {process.returncode}  '
              f'{self.id().split(".test_")[-1]}: {arguments[0]}', flush=True)
        self.assertLess((self.folder / 'err').stat().st_size, LONGEST_MESSAGE)
        return process.returncode, (self.folder / 'err').read_text(errors='replace')

    def ends(self, status: int, *arguments: object, memory: int = 0, stdin: Path = Path(os.devnull)) -> str:
        """The end of standard output."""
        found, message = self.attempt(*arguments, memory=memory, stdin=stdin)
        self.assertEqual(found, status, message)
        with open(self.folder / 'out', 'rb') as out:
            out.seek(max((self.folder / 'out').stat().st_size - LONGEST_MESSAGE, 0))
            return out.read().decode(errors='replace')

    def refuses(self, cause: str, *arguments: object, memory: int = 0, stdin: Path = Path(os.devnull)) -> None:
        status, message = self.attempt(*arguments, memory=memory, stdin=stdin)
        self.assertEqual(status, 2, message)
        self.assertIn(cause, message)


def main() -> None:
    if os.environ.get('LOCKSTEP_SANITIZE') == '1':
        print('skipped: the address sanitizer cannot start under a cap on memory')
        sys.exit(SKIPPED)
    CappedTest.program = Path(sys.argv.pop(1)).resolve()
    unittest.main()
