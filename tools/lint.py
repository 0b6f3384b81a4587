"""Runs every linter on the project, or on the files given."""
import argparse
import os
import subprocess
import sys
from pathlib import Path

import tidy
from tidy import ROOT, output_of

SHELL_SCRIPTS = ('dev', '.ci/run')
PACKAGE = ROOT / 'harness/python/lockstep'


def project_files() -> list[Path]:
    names = output_of('git', 'ls-files', '--cached', '--others', '--exclude-standard').splitlines()
    return [ROOT / name for name in names if (ROOT / name).is_file()]


def passes(command: list[str], files: list[Path]) -> bool:
    return not files or subprocess.run([*command, *map(str, files)], cwd=ROOT).returncode == 0


def check_types(sources: list[Path]) -> list[bool]:
    mypy = ['env', f'MYPYPATH={PACKAGE.parent}', 'mypy', '--strict', '--no-error-summary']
    scripts = [path for path in sources if PACKAGE not in path.parents and ROOT / 'tests' not in path.parents]
    package = [PACKAGE] if any(PACKAGE in path.parents for path in sources) else []
    # One at a time: scripts in different folders may share a name.
    return [passes(mypy, [path]) for path in package + scripts]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--jobs', type=int, default=os.cpu_count())
    parser.add_argument('files', nargs='*', type=Path)
    arguments = parser.parse_args()
    files = [path.resolve() for path in arguments.files] or project_files()

    def ending(*suffixes: str) -> list[Path]:
        return [path for path in files if path.suffix in suffixes]

    results = [
        passes(['clang-format', '--dry-run', '--Werror'], ending('.cpp', '.hpp', '.c', '.h')),
        passes(['shellcheck'], [ROOT / name for name in SHELL_SCRIPTS if ROOT / name in files]),
        passes(['flake8'], ending('.py', '.pyi')),
        # Only Debian's own node looks for Debian's modules unasked.
        passes(['env', 'NODE_PATH=/usr/share/nodejs', 'eslint', '--format=unix'], ending('.js')),
        *check_types(ending('.py', '.pyi')),
    ]
    results += tidy.check(ending('.cpp', '.c'), arguments.jobs)
    print('lint: clean' if all(results) else f'lint: {results.count(False)} checks failed')
    return 0 if all(results) else 1


if __name__ == '__main__':
    sys.exit(main())
