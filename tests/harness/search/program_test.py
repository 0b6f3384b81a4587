"""`lockstep search` as a process. Takes the program's path, and then unittest's arguments."""
import csv
import json
import os
import pty
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
MANUAL = (ROOT / 'docs/search.md').read_text()
CENTRAL_CAVERN = ROOT.parent / 'shared/recordings/manic-miner/worlds/retail-full-00-central-cavern.json'
ENDLESS = ['search', 'docs/examples/search/below-the-ledge.json', '--threads', '1', '-o', 'out.json', '--json']


class ProgramTest(unittest.TestCase):
    program = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in ('docs', 'tests'):
            (self.folder / name).symlink_to(ROOT / name)

    def output(self, *arguments, status=0):
        run = subprocess.run([self.program, *map(str, arguments)], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual((run.returncode, run.stderr), (status, ''), run.stdout)
        return run.stdout

    def start(self, *arguments, stderr=subprocess.PIPE):
        process = self.enterContext(
            subprocess.Popen([self.program, *arguments], cwd=self.folder, stdout=subprocess.PIPE, stderr=stderr))
        self.addCleanup(process.kill)
        return process

    def last_row(self, scenario):
        rows = list(csv.DictReader(self.output('run', scenario).splitlines()))
        return {name: float(value) for name, value in rows[-1].items()}

    def example(self, name, steps, status=0):
        """Runs the manual's command that writes the file, for less long, and holds the trace to its goal."""
        arguments = shlex.split(re.search(rf'^    lockstep (search .* -o {name})$', MANUAL, re.M)[1])
        report = json.loads(self.output(*arguments, '--steps', steps, '--json', status=status))
        if status == 0:
            self.assertTrue(eval(arguments[arguments.index('--goal') + 1], self.last_row(name)))
        return report

    def test_first_example_prints_what_the_manual_shows(self):
        command, shown = re.search(r'    lockstep (search .*)\n\n```\n([^`]*)```', MANUAL).groups()
        self.assertIn(shown, self.output(*shlex.split(command)))

    def test_a_route_does_not_cost_a_scenario_its_inputs(self):
        scenario = shutil.copy(ROOT / 'docs/examples/tutorials/stos-jump.json', self.folder)
        before = Path(scenario).read_text()
        command = [self.program, 'search', scenario, '--from', '0', '--goal', 'x > -1', '--confirm', 'reference', '-o']
        refused = subprocess.run([*command, scenario], capture_output=True, text=True)
        self.assertEqual((refused.returncode, Path(scenario).read_text()), (2, before))
        allowed = subprocess.run([*command, self.folder / 'other.json'], capture_output=True, text=True)
        self.assertEqual(allowed.returncode, 0)
        self.assertIn('agreement shows nothing', allowed.stderr)

    def test_cavern(self):
        self.example('cavern.json', 900_000)

    @unittest.skipUnless(CENTRAL_CAVERN.exists(), '../shared is absent')
    def test_central_cavern(self):
        self.output('search', CENTRAL_CAVERN, '--goal', 'outcome == 2', '--steps', 1_000_000, '-o', 'out.json')
        self.assertEqual(self.last_row('out.json')['outcome'], 2)

    def test_ledge(self):
        self.assertEqual(self.example('ledge.json', 400_000)['frames'], 24)
        held = self.example('held.json', 400_000)
        self.assertEqual((held['frames'], held['proved']), (27, True))

    def test_zip(self):
        self.example('zip.json', 1_200_000)

    def test_backwards_long_jumps(self):
        report = self.example('blj.json', 200_000)
        self.assertLessEqual(report['frames'], report['given']['frames'])

    def test_backwards_long_jumps_from_rest_get_under_way(self):
        # The goal itself takes too many frames for a test.
        self.assertLess(self.example('from-rest.json', 200_000, status=1)['values']['forward_vel'], -15)

    def read_until(self, terminal, text):
        shown = ''
        while text not in shown:
            shown += os.read(terminal, 4096).decode()
        return shown

    def test_a_terminal_shows_a_bar_and_a_signal_keeps_the_best_so_far(self):
        for number, aim, status in ((signal.SIGINT, ['--maximize', 'x'], 0),
                                    (signal.SIGTERM, ['--goal', 'x > 30000'], 1)):
            with self.subTest(number):
                arguments = [*ENDLESS, *aim, '--frames', '50', '--checkpoint', f'{status}.checkpoint']
                terminal, its_end = pty.openpty()
                self.addCleanup(os.close, terminal)
                process = self.start(*arguments, stderr=its_end)
                os.close(its_end)
                self.assertRegex(self.read_until(terminal, 'frames: x 8'), r'\[[#.]{20}\] +\d+%  [\d.]+\w? frames/s')
                process.send_signal(number)
                report = json.loads(process.communicate()[0])
                self.assertEqual((process.returncode, report['stopped']), (status, 'interrupted'))
                self.assertEqual(self.last_row(report['output'])['x'], report['values']['x'])

                again = json.loads(self.output(*arguments, '--steps', report['steps'] + 1, status=status))
                self.assertTrue(again['resumed'])
                self.assertGreaterEqual(again['values']['x'], report['values']['x'])

    def test_a_signal_does_not_cost_the_output_its_route(self):
        self.output(*ENDLESS, '--goal', 'in_air == 1', '--steps', 1)
        route = (self.folder / 'out.json').read_text()
        terminal, its_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        process = self.start(*ENDLESS, '--goal', 'in_air == 1', '--minimize', 'frames', '--moves', 'left?',
                             '--method', 'scattershot', '--frames', '20', stderr=its_end)
        os.close(its_end)
        self.read_until(terminal, 'nearest')
        process.terminate()
        report = json.loads(process.communicate()[0])
        self.assertEqual((process.returncode, report['output'], report['earlier']['kept']), (1, 'out.1.json', True))
        self.assertEqual((self.folder / 'out.json').read_text(), route)

    def test_searches_that_share_an_output_leave_the_best_in_it(self):
        lengths = (9, 12, 10, 7, 11, 8)
        searches = [self.start(*ENDLESS, '--maximize=x', '--moves=right', '--method=breadth-first', f'--frames={most}')
                    for most in lengths]
        best = max(json.loads(search.communicate()[0])['values']['x'] for search in searches)
        self.assertEqual(self.last_row('out.json')['x'], best)

    def test_a_search_that_runs_out_of_memory_writes_its_best_and_its_checkpoint(self):
        if b'__asan_init' in self.program.read_bytes():
            self.skipTest('the address sanitizer needs terabytes of addresses')
        arguments = [*ENDLESS, '--maximize=x', '--method=breadth-first', '--checkpoint=kept']
        run = subprocess.run([self.program, *arguments], cwd=self.folder, capture_output=True, text=True,
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (80 << 20, 80 << 20)))
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertIn('--memory', run.stderr)
        report = json.loads(run.stdout)
        self.assertEqual((report['stopped'], report['values']['x']), ('memory', self.last_row('out.json')['x']))
        again = json.loads(self.output(*arguments, '--steps=1'))
        self.assertEqual((again['steps'], again['proof']), (report['steps'], report['proof']))

    def test_a_pipe_stays_quiet_until_the_time_is_up(self):
        report = json.loads(self.output(*ENDLESS, '--goal', 'x > 30000', '--seconds', 1, status=1))
        self.assertEqual(report['stopped'], 'seconds')
        self.assertFalse((self.folder / 'out.json').exists())

    @unittest.skipUnless(shutil.which('parallel'), 'GNU parallel is not installed')
    def test_the_parts_give_the_whole(self):
        script = re.search(r'```sh\n([^`]*)```', MANUAL)[1].replace('verify sonic1', 'verify sonic1 --cases 600')
        path = f'{self.program.parent}{os.pathsep}{os.environ["PATH"]}'
        subprocess.run(['sh', '-ec', script], cwd=self.folder, check=True,
                       env={**os.environ, 'PATH': path, 'HOME': str(self.folder)})

        def counts(*reports):
            cases = Counter()
            for check in (check for report in reports for check in json.loads(report)['checks']):
                cases[check['routine'], check['status']] += check['cases']
            return cases

        parts = [(self.folder / f'verify-{part}.json').read_text() for part in range(1, 5)]
        whole = counts(self.output('verify', 'sonic1', '--cases', 600, '--json'))
        self.assertEqual(counts(*parts), whole)
        self.assertLess(counts(parts[0]).total(), whole.total() / 2)

        searches = [json.loads(line) for line in (self.folder / 'parts.jsonl').read_text().splitlines()]
        self.assertEqual([search['proved'] for search in searches], [True] * 4)
        self.assertEqual(min(search['frames'] for search in searches), self.example('down.json', 10**6)['frames'])


if __name__ == '__main__':
    ProgramTest.program = Path(sys.argv.pop(1)).resolve()
    unittest.main()
