"""The manual and --help, held to the program. Takes the program's path, and then unittest's arguments."""
import functools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import shown

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(sys.argv.pop(1)).resolve()
SHARED = ROOT.parent / 'shared'
PAGES = {str(path.relative_to(ROOT)): path.read_text() for path in [ROOT / 'README.md', *ROOT.glob('docs/**/*.md')]}

# What readers bring, and where the tests may find one.
BROUGHT = {
    'sonic.bin': os.environ.get('LOCKSTEP_SONIC1_ROM'),
    'sm64.z64': os.environ.get('LOCKSTEP_SM64_ROM'),
    'manic.tap': os.environ.get('LOCKSTEP_MANIC_MINER_ROM'),
    'levels/ccm/areas/1/collision.inc.c': os.environ.get('LOCKSTEP_SM64_COLLISION'),
    'credits_07_ghz1b': SHARED / 'user-files/openggf/credits_07_ghz1b',
    '120-star.m64': SHARED / 'user-files/sm64-120star-us.m64',
    'ghz1.bk2': SHARED / 'user-files/sonic1-ghz1.bk2',
    'ghz1.lag.csv.gz': SHARED / 'whole-runs/sonic1-ghz1.lag.csv.gz',
    'z80.jsonl.gz': SHARED / 'cpu-vectors/z80/z80.jsonl.gz',
}


@functools.cache
def help_of(*command):
    return subprocess.run([PROGRAM, *command, '--help'], check=True, capture_output=True, text=True).stdout


def command_names():
    return re.findall(r'^  (\S+)', help_of().split('Subcommands:')[1].split('\n\n')[0], re.M)


class Reader(unittest.TestCase):
    def sit_down(self):
        """A fresh copy of the project's root, as far as commands need one."""
        self.folder = self.here = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / 'docs', self.folder / 'docs')
        for name, target in {'tests': ROOT / 'tests', 'core': ROOT / 'core', 'build': PROGRAM.parent}.items():
            (self.folder / name).symlink_to(target)
        self.lacking = set()
        for name, source in BROUGHT.items():
            if source and Path(source).exists():
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / name).symlink_to(Path(source).resolve())
            else:
                self.lacking.add(name)

    def type_in(self, command):
        words = set(re.split(r'[\s:]', command.line))
        if lacking := self.lacking & words:
            self.lacking.update(re.findall(r' -o (\S+)', command.line))
            self.skipTest(f'there is no {min(lacking)}')
        if command.line.startswith('cd '):
            self.here /= command.line.split()[1]
            return
        run = subprocess.run(
            ['bash', '-o', 'pipefail', '-c', command.line.replace('./dev run', 'lockstep verify')], cwd=self.here,
            env={**os.environ, 'PATH': f'{PROGRAM.parent}{os.pathsep}{os.environ["PATH"]}', 'HOME': str(self.folder)},
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.assertEqual(run.returncode, command.status, run.stdout[-2000:])
        printed = re.sub(' +', ' ', run.stdout)  # A table's columns widen with rows that the manual leaves out.
        for line in command.prints:
            self.assertIn(re.sub(' +', ' ', line), printed)


class Pages(Reader):
    def test_each_command_does_what_the_page_shows(self):
        typed = 0
        for page, text in PAGES.items():
            if page == 'docs/search.md':  # tests/harness/search runs those, for less long.
                continue
            self.sit_down()
            for command in shown.commands_in(text):
                if not command.is_synopsis:
                    with self.subTest(page=page, command=command.line):
                        self.type_in(command)
                        typed += 1
        self.assertGreater(typed, 40)


class Help(Reader):
    def test_each_help_has_examples_that_work(self):
        self.assertGreater(len(command_names()), 10)
        for name in ['', *command_names()]:
            examples = re.findall(r'^  (lockstep .*)', help_of(*name.split()).partition('Examples:')[2], re.M)
            self.assertTrue(examples, name)
            self.sit_down()
            self.bring_the_usual_files()
            for example in examples:
                with self.subTest(example):
                    self.type_in(shown.Command(example))

    def bring_the_usual_files(self):
        for name, game, frames in (('run.bk2', 'sonic1', 1100), ('run.m64', 'sm64', 1100), ('route', 'sm64', 20)):
            (self.folder / f'{name}.json').write_text(json.dumps({
                'format': 1, 'game': game, 'world': f'tests/recordings/{game}/worlds/flat.json',
                'inputs': [{'frames': frames, 'buttons': ['a']}]}))
        (self.folder / 'log.csv').write_text('frame,y,camera_yaw\n' + ''.join(f'{n},700,{n}\n' for n in range(1100)))
        self.type_in(shown.Command('''
            set -e
            cp -r docs/examples/physics docs/examples/sonic-js/* docs/examples/physics/sky.json .
            sed -i 's|Math.trunc(sonic.xSpeed / 32)|sonic.xSpeed >> 5|' engine.js
            lockstep test physics --update
            lockstep export run.bk2.json -o run.bk2
            lockstep export run.m64.json -o run.m64
            cp physics/rise.json jump.json
            cp physics/rise.csv original.csv
            cp physics/rise.csv port.csv
            cp docs/examples/scans/cogs.json level.json
            cp docs/examples/scans/yard.obj level.obj'''))


class Text(unittest.TestCase):
    def test_each_option_that_a_command_is_shown_with_exists(self):
        """This reaches synopses, scripts to adapt, and commands that were skipped."""
        seen = 0
        for page, text in PAGES.items():
            for name, rest in re.findall(rf'lockstep ({"|".join(command_names())}) ([^`\n#]*)', shown.joined(text)):
                for option in re.findall(r'(?<![\w-])--[a-z-]+', re.sub(r'"[^"]*"', '', rest)):
                    self.assertRegex(help_of(name), option + r'\b', page)
                    seen += 1
        self.assertGreater(seen, 100)

    def test_each_option_is_in_the_manual(self):
        whole = ''.join(PAGES.values())
        for name in command_names():
            for option in set(re.findall(r'^  (?:-\w,)?(--[a-z-]+)', help_of(name), re.M)) - {'--output'}:
                self.assertTrue(option in whole, f'{name} {option}')

    def test_each_link_leads_somewhere_and_each_page_is_linked(self):
        reached = {ROOT / 'README.md'}
        for page, text in PAGES.items():
            for link in shown.links_in(text):
                with self.subTest(page=page, link=link):
                    file, _, anchor = link.partition('#')
                    target = ((ROOT / page).parent / file).resolve() if file else ROOT / page
                    self.assertTrue(target.exists())
                    reached |= {target, target / 'README.md'}
                    if anchor:
                        self.assertIn(anchor, shown.anchors_in(target.read_text()))
        self.assertEqual({ROOT / page for page in PAGES} - reached, set())

    def test_the_cpp_compiles(self):
        blocks = [block for text in PAGES.values() for block in shown.blocks_in(text, 'cpp')]
        self.assertTrue(blocks)
        for block in blocks:
            includes = ''.join(re.findall(r'^#include.*\n', block, re.M))
            source = f'{includes}int main() {{\n{block.replace(includes, "")}}}\n'
            run = subprocess.run(['c++', '-std=c++20', '-fsyntax-only', '-I', ROOT / 'core/include', '-x', 'c++', '-'],
                                 input=source, capture_output=True, text=True)
            self.assertEqual(run.returncode, 0, run.stderr)


if __name__ == '__main__':
    unittest.main()
