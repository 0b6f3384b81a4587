"""No command loses a file: what an output may replace, updates, stale results, parallel saves and litter."""
import gzip
import json
import os
import shutil
import signal
import subprocess
import time
import unittest

import port_case
from port_case import JUMP, OPEN_SKY, ROOT

RUN_UP = ROOT / 'docs/examples/movies/run-up.json'
YARD = ROOT / 'docs/examples/scans/yard.obj'
OWN_RULES = "if frame >= 20 and 'state' in reply: reply['state']['x'] += 1"
# A header alone, of a release that lockstep does not run.
CARTRIDGE = bytes.fromhex('80371240').ljust(0x20, b'\0') + b'SUPER MARIO 64'.ljust(27) + b'NSMJ'.ljust(0x101000, b'\0')


class OutputTest(port_case.PortTest):
    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob('*') if path.is_file()}

    def refused(self, cause, *arguments):
        before = self.files()
        self.assertIn(cause, self.errors(2, *arguments))
        self.assertEqual(self.files(), before)

    def write(self, name, contents):
        (self.folder / name).write_bytes(contents)
        return self.folder / name

    def edit(self, path, old, new):
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new))


class Replacing(OutputTest):
    def writers(self):
        """Each command up to the option that names an output, with an extension that it takes."""
        case = self.copy(JUMP)
        search = ['search', case, '--goal', 'x > 256', '--steps', 2000]
        return [(['test', case, '--junit'], '.xml'), (['test', case, '--report'], '.html'),
                (['verify', 'sonic1/calc_sine', '--report'], '.html'), (['plot', case, '-o'], '.svg'),
                (['compare', JUMP.with_suffix('.csv'), case.with_suffix('.csv'), '--report'], '.html'),
                (['import', YARD, '-o'], '.json'), (['export', RUN_UP, '-o'], '.m64'), ([*search, '-o'], '.json')]

    def test_a_file_of_another_kind_needs_force_and_an_earlier_output_does_not(self):
        for command, extension in self.writers():
            for other in b'<project/>', b'<!DOCTYPE html><title>Mine</title>', b'<svg/>', b'{"name": "mine"}', b'x,y':
                self.refused('--force', *command, self.write('out' + extension, other))
            self.output(0, *command, self.folder / ('out' + extension), '--force')
            self.assertNotEqual((self.folder / ('out' + extension)).read_bytes(), b'x,y')
            self.output(0, *command, self.folder / ('out' + extension))

    def test_force_never_replaces_a_rom(self):
        for command, extension in self.writers():
            self.refused('it is a ROM', *command, self.write('out' + extension, CARTRIDGE), '--force')

    def test_force_never_replaces_an_input_under_any_name(self):
        case = self.copy(JUMP)
        world = self.write('world.json', (JUMP.parent / '../worlds/flat.json').read_bytes())
        case.write_text(json.dumps(json.loads(case.read_text()) | {'world': 'world.json'}))
        (self.folder / 'link.json').symlink_to(world)
        os.link(world, self.folder / 'twin.json')
        for name in 'case.json', 'world.json', 'link.json', 'twin.json', 'new/../link.json':
            self.refused('an input', 'search', case, '--goal', 'x > 256', '--force', '-o', self.folder / name)
            self.refused('an input', 'plot', case, '--force', '-o', self.folder / name)
        self.refused('an input', 'test', self.folder, '--force', '--junit', case.with_suffix('.csv'))
        script = self.write('port.py', b'pass')
        self.refused('an input', 'test', case, '--on', f'exec:python3 {script}', '--force', '--report', script)
        self.refused('another output', 'test', case, '--junit', self.folder / 'one', '--report', self.folder / 'one')

    def test_a_recorded_movie_is_kept_and_an_earlier_splice_is_not(self):
        self.output(0, 'export', RUN_UP, '-o', self.folder / 'run.m64')
        run = bytearray((self.folder / 'run.m64').read_bytes())
        run[0x10] = 7  # Rerecords.
        splice = ['export', RUN_UP, '--into', self.write('run.m64', run), '--at', 3]
        run[0x10] = 8
        for command in splice, splice[:2]:
            self.refused('a recorded run', *command, '-o', self.write('other.m64', run))
        for yaw in 0, 5000:
            self.output(0, *splice, '--camera-yaw', yaw, '-o', self.folder / 'faster.m64')

    def test_the_scenario_of_a_recording_is_kept(self):
        case = self.copy(JUMP)
        self.write('case.origin', b'My emulator')
        self.refused('a recorded run', 'search', JUMP, '--goal', 'x > 256', '--steps', 2000, '-o', case)

    def test_a_file_that_was_not_named_is_kept(self):
        trace = self.folder / 'trace'
        trace.mkdir()
        for name in 'metadata.json', 'physics.csv':
            shutil.copy(ROOT / 'tests/fuzz/seeds' / name, trace)
        command = ['import', trace, '--world', OPEN_SKY, '-o', self.folder / 'out.json']
        self.write('out.csv', b'mine')
        self.refused('did not name it', *command)
        self.output(0, *command, '--force')
        self.output(0, *command)
        self.refused('recorded from the real game', 'test', self.folder / 'out.json', '--update')
        (self.folder / 'out.origin').unlink()  # As the first release wrote it.
        self.refused('recorded from the real game', 'test', self.folder / 'out.json', '--update')


class Updating(OutputTest):
    def golden(self, name='case'):
        case = self.copy(JUMP, name=name, more_inputs=[{'frames': 2}])
        case.with_suffix('.csv').unlink()
        self.output(0, 'test', case, '--update')
        return case

    def test_a_trace_of_ones_own_is_rewritten_and_the_change_is_said(self):
        case = self.golden()
        case.with_suffix('.csv').chmod(0o640)
        said = self.output(0, 'test', case, '--update', '--on', self.port(OWN_RULES))
        self.assertIn('case.csv from frame 20 on', said)
        self.output(0, 'test', case, '--on', self.port(OWN_RULES))
        self.assertEqual(case.with_suffix('.csv').stat().st_mode & 0o777, 0o640)

    def test_a_packed_trace_stays_packed(self):
        trace = self.golden().with_suffix('.csv')
        packed = self.write('case.csv.gz', gzip.compress(trace.read_bytes().replace(b'\n20,256,', b'\n20,5,')))
        right = trace.read_bytes()
        trace.unlink()
        self.output(0, 'test', self.folder, '--update')
        self.assertEqual((gzip.decompress(packed.read_bytes()), trace.exists()), (right, False))

    def test_a_recording_is_replaced_only_by_force(self):
        port = self.port(OWN_RULES)
        case = self.copy(JUMP)
        self.write('case.csv', case.with_suffix('.csv').read_bytes().replace(b'\n', b'\r\n'))
        self.refused('recorded from the real game', 'test', case, '--update', '--on', port)
        self.refused('a recorded run', 'search', JUMP, '--goal', 'x > 256', '--steps', 2000, '-o', case)
        case = self.golden()
        origin = self.write('case.origin', b'Recorded from a ROM\n')
        (self.folder / 'links').mkdir()
        shutil.copy(case, self.folder / 'links')
        (self.folder / 'links/case.csv').symlink_to('../case.csv')
        for path in case, self.folder / 'links':
            self.refused('recorded from the real game', 'test', path, '--update', '--on', port)
        self.output(0, 'test', case, '--update', '--on', port, '--force')
        self.assertFalse(origin.exists())
        origin.write_text('My notes')
        self.output(0, 'test', case, '--update', '--force')
        self.assertEqual(origin.read_text(), 'My notes')

    def test_no_trace_is_begun_that_the_side_cannot_finish(self):
        self.golden().with_suffix('.csv').unlink()
        self.refused('cut short', 'test', self.folder, '--update', '--on',
                     self.port("if frame == 3: reply = {'exit': 'trap'}"))

    @unittest.skipUnless(os.environ.get('LOCKSTEP_SONIC1_ROM'), 'LOCKSTEP_SONIC1_ROM is not set')
    def test_a_trace_from_the_rom_is_replaced_only_from_the_rom(self):
        rom = 'rom:' + os.environ['LOCKSTEP_SONIC1_ROM']
        case = self.golden()
        case.with_suffix('.csv').unlink()
        self.output(0, 'test', case, '--update', '--on', rom)
        self.edit(case, '"x": 256', '"x": 257')
        self.refused('recorded from the real game', 'test', case, '--update')
        self.output(0, 'test', case, '--update', '--on', rom)

    def test_neither_rows_nor_columns_are_lost(self):
        case = self.golden()
        self.refused('reports only', 'test', case, '--update', '--on',
                     self.port("if op == 'step': reply['state'] = {'x': 0}"))
        self.refused('cannot play frame 3', 'test', case, '--update', '--on',
                     self.port("if frame == 3: reply = {'exit': 'trap'}"))
        self.edit(case, ', {"frames": 2}]', ']')
        self.refused('rows would become', 'test', case, '--update')
        self.assertIn('rows in place of', self.output(0, 'test', case, '--update', '--force'))

    def test_a_column_that_is_no_field_is_not_lost(self):
        trace = self.golden().with_suffix('.csv')
        header, *rows = trace.read_text().replace('\n20,256,', '\n20,5,').splitlines()
        trace.write_text('\n'.join([header + ',rng', *(row + ',7' for row in rows)]))
        self.refused('rng', 'test', self.folder, '--update')

    def test_it_changes_all_or_nothing(self):
        for name in 'ab':
            self.edit(self.golden(name).with_suffix('.csv'), '\n20,256,', '\n20,5,')
        self.golden('c').with_suffix('.csv').unlink()
        (self.folder / 'b.csv').chmod(0o444)
        self.refused('read-only', 'test', self.folder, '--update')
        (self.folder / 'b.csv').chmod(0o644)
        self.refused('unknown field', 'test', self.folder, '--update', '--ignore', 'xx')
        self.write('z.json', b'{')
        self.refused('nothing was changed', 'test', self.folder, '--update')


class Results(OutputTest):
    def test_none_stays_green_from_an_earlier_run(self):
        results = self.folder / 'results.xml', self.folder / 'page.html'
        command = ['test', JUMP, '--junit', results[0], f'--report={results[1]}']
        for slip in ['--on', 'exec:false'], ['--on', 'rom:absent'], ['--tolerance', 'x'], ['--bad'], ['absent.json']:
            self.output(0, *command)
            self.output(2, *command, *slip)
            self.assertFalse(results[0].exists() and 'errors="0"' in results[0].read_text(), slip)
            self.assertFalse(results[1].exists() and '<title>Agrees' in results[1].read_text(), slip)

    def test_parallel_saves_do_not_collide(self):
        command = [self.program, 'verify', 'sonic1/calc_sine', '--threads', '1', '--save', self.folder, '--port',
                   self.port("if op == 'call': reply['state']['sine'] = 7")]
        runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) for _ in range(8)]
        self.assertEqual(len({run.communicate()[1] for run in runs}), 8)
        self.assertEqual(len(self.files()), 8)

    def test_a_folder_that_cannot_be_written_is_refused_before_the_run(self):
        self.refused('Not a directory', 'verify', 'sonic1/calc_sine', '--save', self.write('file', b'') / 'failures')

    def test_a_signal_leaves_no_litter(self):
        for number in signal.SIGTERM, signal.SIGHUP:
            with subprocess.Popen([self.program, 'verify', 'sonic1/frame', '--cases', '100000000', '--port',
                                   f'exec:{self.program} serve'], env=os.environ | {'TMPDIR': str(self.folder)}) as run:
                while not any(any(folder.iterdir()) for folder in self.folder.iterdir()):
                    self.assertIsNone(run.poll())
                    time.sleep(0.01)
                run.send_signal(number)
            self.assertEqual((run.returncode, list(self.folder.iterdir())), (-number, []))

    def test_a_write_that_is_cut_short_leaves_the_old_file_and_no_other(self):
        self.output(0, 'plot', JUMP, '--fields', 'x', '-o', self.folder / 'plot.svg')
        before = self.files()
        run = subprocess.run(['prlimit', '--fsize=100', '--core=0', self.program, 'plot', JUMP, '-o',
                              self.folder / 'plot.svg'], capture_output=True)
        self.assertNotEqual(run.returncode, 0)
        self.assertEqual(self.files(), before)

    def test_a_message_is_whole_and_names_the_place(self):
        log = self.write('log.csv', b'frame,x\n0,1\0b\n')
        self.assertIn('1\\x00b"', self.errors(2, 'compare', log, self.write('other.csv', b'frame,x\n0,1\n')))
        private = self.folder / 'private'
        private.mkdir(mode=0)
        without_rights = ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] if os.geteuid() == 0 else []
        for command in ['test', self.folder], ['plot', JUMP, '-o', private / 'new/plot.svg']:
            message = subprocess.run([*without_rights, self.program, *command], capture_output=True, text=True).stderr
            self.assertRegex(message, 'private.*Permission denied')


if __name__ == '__main__':
    port_case.main()
