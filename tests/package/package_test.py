"""lockstep away from its checkout. Takes the build folder, and then unittest's arguments."""
import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv.pop(1)).resolve()
EXAMPLE = ROOT / 'docs/examples/cmake-project'


def run(*command, status=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode != status:
        raise AssertionError(f'{command} gave {done.returncode}:\n{done.stdout}{done.stderr}')
    return done.stdout + done.stderr if status == 2 else done.stdout


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob('*') if path.is_file()}


class Elsewhere(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()

    def assert_example_jumps(self, *options, env=None):
        """Builds the manual's CMake project, which must print the heights that the program gives."""
        build = self.folder / 'example'
        run('cmake', '-S', EXAMPLE, '-B', build, '-G', 'Ninja', *options, env=env)
        run('cmake', '--build', build, '--parallel', 2, env=env)
        heights = run(build / 'jump').split()

        scenario = self.folder / 'jump.json'
        scenario.write_text(json.dumps({
            'format': 1, 'game': 'sm64', 'world': str(ROOT / 'tests/recordings/sm64/worlds/flat.json'),
            'inputs': [{'frames': len(heights), 'buttons': ['a']}]}))
        rows = list(csv.DictReader(run(BUILD / 'lockstep', 'run', scenario).splitlines()))
        self.assertEqual(heights, [row['y'] for row in rows[1:]])
        self.assertEqual(max(map(float, heights)), 242)
        return build


class UsableFromPrefix:
    """What holds of any installed copy. Nothing is on its PATH, so it has no assembler."""

    def lockstep(self, *arguments, status=0):
        return run(self.prefix / 'bin/lockstep', *arguments, status=status, cwd=self.folder, env={'PATH': ''})

    def test_verify_runs_machine_code(self):
        checks = json.loads(self.lockstep('verify', '--cases', 500, '--json'))['checks']
        self.assertEqual({check['status'] for check in checks}, {'agree'})
        self.assertEqual({check['cpu'] for check in checks}, {'m68000', 'vr4300', 'z80'})

    def test_a_port_is_held_to_the_installed_recordings(self):
        adapter = self.prefix / 'share/doc/lockstep/docs/examples/sonic-js/adapter.js'
        port = 'exec:' + shlex.join([shutil.which('node'), str(adapter)])
        report = json.loads(self.lockstep('test', 'sonic1', '--on', port, '--json', status=1))
        self.assertGreater(report['passed'], 0)
        self.assertIn(str(self.prefix / 'share/lockstep/recordings/sonic1/air/drag-small-left.json'),
                      [failure['case'] for failure in report['failures']])

    def test_every_recording_is_there(self):
        report = json.loads(self.lockstep('test', 'sonic1', 'sm64', 'manic-miner', '--json'))
        in_checkout = json.loads(run(BUILD / 'lockstep', 'test', ROOT / 'tests/recordings', '--json'))
        self.assertEqual((report['passed'], report['frames']), (in_checkout['passed'], in_checkout['frames']))

    def test_the_manuals_examples_find_their_worlds(self):
        example = self.prefix / 'share/doc/lockstep/docs/examples/search/below-the-ledge.json'
        self.assertIn('0,743,', self.lockstep('run', example))

    def test_python_imports_it(self):
        [module] = self.prefix.glob('lib/python3*/*-packages/lockstep')
        where = run(sys.executable, '-B', '-c', 'import lockstep; print(lockstep.__file__)',
                    cwd=self.folder, env={'PYTHONPATH': str(module.parent)})
        self.assertEqual(Path(where.strip()).parent, module)
        self.assertTrue((module / 'py.typed').exists())

    def test_find_package_gives_core(self):
        self.assert_example_jumps(f'-DCMAKE_PREFIX_PATH={self.prefix}')


class Installed(UsableFromPrefix, Elsewhere):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run('cmake', '--install', BUILD, '--prefix', cls.folder / 'first')
        cls.prefix = (cls.folder / 'first').rename(cls.folder / 'moved here')

    def test_only_the_headers_of_core_are_there_and_each_stands_alone(self):
        include = self.prefix / 'include'
        self.assertEqual(files_in(include), files_in(ROOT / 'core/include'))
        run('c++', '-std=c++20', '-fsyntax-only', '-I', include, '-x', 'c++', *include.rglob('*.hpp'))

    def test_cmake_files_do_not_name_the_checkout(self):
        files = list(self.prefix.rglob('*.cmake'))
        self.assertGreater(len(files), 2)
        for file in files:
            self.assertNotIn(str(ROOT), file.read_text(), file)

    def test_a_port_in_c_needs_no_cpp(self):
        project = self.folder / 'c-port'
        project.mkdir()
        (project / 'CMakeLists.txt').write_text(f'''
            cmake_minimum_required(VERSION 3.25)
            project(mario LANGUAGES C)
            find_package(lockstep REQUIRED)
            add_library(mario MODULE "{ROOT}/docs/examples/c-library/mario.c")
            target_link_libraries(mario PRIVATE lockstep::port)''')
        run('cmake', '-S', project, '-B', project, '-G', 'Ninja', f'-DCMAKE_PREFIX_PATH={self.prefix}',
            '-DCMAKE_C_FLAGS=-ffp-contract=off')
        run('cmake', '--build', project)
        self.assertIn('agree', self.lockstep('verify', 'sm64', '--cases', 500, '--port', f'lib:{project}/libmario.so'))

    def test_the_recordings_are_never_updated(self):
        self.assertIn('does not rewrite', self.lockstep('test', 'sonic1', '--update', status=2))

    def test_a_program_without_its_recordings_says_where_it_looked(self):
        alone = self.folder / 'alone/bin'
        alone.mkdir(parents=True)
        program = shutil.copy(self.prefix / 'bin/lockstep', alone)
        self.assertIn(f'not in {alone.parent}/share/lockstep', run(program, 'test', 'sm64', status=2, cwd=alone))


class DebianPackage(UsableFromPrefix, Elsewhere):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run('cpack', '--config', BUILD / 'CPackConfig.cmake', '-B', cls.folder)
        [cls.package] = cls.folder.glob('lockstep_*.deb')
        run('dpkg-deb', '--extract', cls.package, cls.folder / 'root')
        cls.prefix = cls.folder / 'root/usr'

    def test_it_depends_on_each_library_that_it_links_and_on_no_tool(self):
        depends = {item.split()[0] for item in run('dpkg-deb', '--field', self.package, 'Depends').split(',')}
        headers = run('objdump', '--private-headers', self.prefix / 'bin/lockstep', *self.prefix.rglob('*.so'))
        owners = {run('dpkg-query', '--search', f'*/{os.uname().machine}-linux-gnu/{library}').split(':')[0]
                  for library in set(re.findall(r'NEEDED +(\S+)', headers))}
        self.assertIn('libunicorn2', owners)
        self.assertEqual(depends, owners | {'python3'})

    def test_apt_could_install_it(self):
        self.assertIn('Inst lockstep', run('apt-get', 'install', '--simulate', '--reinstall', self.package))

    def test_debians_python_looks_where_the_module_is(self):
        [module] = self.prefix.glob('lib/python3*/*-packages/lockstep')
        places = run('/usr/bin/python3', '-c', 'import site; print(*site.getsitepackages())').split()
        self.assertIn(str('/usr' / module.parent.relative_to(self.prefix)), places)


class Fetched(Elsewhere):
    def test_fetch_content_gives_core_with_a_compiler_alone(self):
        # The files as they are now, committed or not.
        repository = self.folder / 'lockstep.git'
        git = ['git', '--git-dir', repository, '-c', 'user.name=test', '-c', 'user.email=', '-c', 'commit.gpgsign=0']
        run('git', 'init', '--bare', '--initial-branch=main', repository)
        run(*git, '--work-tree', ROOT, 'add', '--all', cwd=ROOT)
        run(*git, '--work-tree', ROOT, 'commit', '--message', 'All files', cwd=ROOT)

        # git's own scripts need a few of the usual commands.
        tools = self.folder / 'tools'
        tools.mkdir()
        for name in 'cmake ninja c++ as ld ar ranlib git sh basename sed uname'.split():
            (tools / name).symlink_to(shutil.which(name))
        nothing_found = [f'-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY' for kind in ('PACKAGE', 'LIBRARY', 'INCLUDE')]
        build = self.assert_example_jumps(
            f'-DLOCKSTEP_URL={repository.as_uri()}', f'-DCMAKE_FIND_ROOT_PATH={tools}', *nothing_found,
            '-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF', env={'PATH': str(tools)})

        # The libraries' headers are on this machine all the same, so see which the compiler read.
        headers = {line.strip() for line in run('ninja', '-C', build, '-t', 'deps').splitlines()
                   if line.startswith('    /usr/')}
        owners = {line.split(':')[0] for line in run('dpkg-query', '--search', *headers).splitlines()}
        self.assertEqual({re.sub(r'-\d+', '', owner) for owner in owners},
                         {'libc6-dev', 'libgcc-dev', 'libstdc++-dev', 'linux-libc-dev'})

        run('cmake', '--install', build, '--prefix', self.folder / 'theirs')
        self.assertFalse((self.folder / 'theirs').exists())


if __name__ == '__main__':
    unittest.main()
