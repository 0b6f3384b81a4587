"""Runs every linter on the project, or on the files given. A clean clang-tidy result is cached by content."""
import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / 'build'
CACHE = Path(os.environ.get('XDG_CACHE_HOME', Path.home() / '.cache')) / 'lockstep' / 'clang-tidy'
SHELL_SCRIPTS = ('dev', '.ci/run')


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def project_files() -> list[Path]:
    names = output_of('git', 'ls-files', '--cached', '--others', '--exclude-standard').splitlines()
    return [ROOT / name for name in names if (ROOT / name).is_file()]


def passes(command: list[str], files: list[Path]) -> bool:
    return not files or subprocess.run([*command, *map(str, files)], cwd=ROOT).returncode == 0


class Tidy:
    def __init__(self) -> None:
        entries = json.loads((BUILD / 'compile_commands.json').read_text())
        self.commands = {Path(entry['file']): shlex.split(entry['command']) for entry in entries}
        self.version = output_of('clang-tidy', '--version')
        CACHE.mkdir(parents=True, exist_ok=True)

    def stamp(self, source: Path) -> Path:
        """Named by all that the result depends on: the tool, its settings, the flags and each project file read."""
        command = self.commands[source]
        flags = command[:command.index('-o')]
        included = shlex.split(output_of(*flags, '-MM', str(source)).replace('\\\n', ' '))[1:]
        settings = [path for folder in source.parents if (path := folder / '.clang-tidy').exists()]
        digest = hashlib.sha256((self.version + ' '.join(flags).replace(str(ROOT), '')).encode())
        for path in [*settings, *map(Path, included)]:
            digest.update(path.read_bytes())
        return CACHE / digest.hexdigest()

    def passes(self, source: Path) -> bool:
        if source not in self.commands:
            print(f'{source}: no target builds this file')
            return False
        stamp = self.stamp(source)
        if stamp.exists():
            return True
        run = subprocess.run(['clang-tidy', '--quiet', '-p', str(BUILD), str(source)], capture_output=True, text=True)
        if run.returncode != 0:
            print(run.stdout or run.stderr, flush=True)
            return False
        stamp.touch()
        return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--jobs', type=int, default=os.cpu_count())
    parser.add_argument('files', nargs='*', type=Path)
    arguments = parser.parse_args()
    files = [path.resolve() for path in arguments.files] or project_files()

    def ending(*suffixes: str) -> list[Path]:
        return [path for path in files if path.suffix in suffixes]

    results = [
        passes(['clang-format', '--dry-run', '--Werror'], ending('.cpp', '.hpp', '.h')),
        passes(['shellcheck'], [ROOT / name for name in SHELL_SCRIPTS if ROOT / name in files]),
        passes(['flake8'], ending('.py')),
        # One at a time: scripts in different folders may share a name.
        *(passes(['mypy', '--strict', '--no-error-summary'], [script])
          for script in ending('.py') if ROOT / 'tests' not in script.parents),
    ]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results += pool.map(Tidy().passes, ending('.cpp'))
    print('lint: clean' if all(results) else f'lint: {results.count(False)} checks failed')
    return 0 if all(results) else 1


if __name__ == '__main__':
    sys.exit(main())
