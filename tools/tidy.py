"""clang-tidy within minutes on two cores.

Most of its time goes on the standard library's headers, again for each file. So files are checked together: as the
build joins them, or else by folder where their private names allow it. A file that was clean is not checked again until
its content changes.
"""
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / 'build'
CACHE = Path(os.environ.get('XDG_CACHE_HOME', Path.home() / '.cache')) / 'lockstep' / 'clang-tidy'
FINDING = re.compile(r'^(\S+):\d+:\d+: (?:error|warning): ', re.MULTILINE)
# Options that only make the build quicker.
FOR_SPEED = re.compile(r' -Wno-shadow| --param=\S+| -Winvalid-pch| -include \S+/cmake_pch.hxx')

# Following calls into the standard library takes the analyser most of its time, and it reports nothing there.
ANALYSER = ['-Xclang', '-analyzer-config', '-Xclang', 'c++-stdlib-inlining=false,max-nodes=20000']

Flags = tuple[str, ...]


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def sources_of(compiled: str) -> list[Path]:
    """The file itself, or those that the build compiles as one."""
    file = Path(compiled)
    return list(map(Path, re.findall('#include "(.*)"', file.read_text()))) if file.parent.name == 'Unity' else [file]


def compilations() -> dict[Path, tuple[Path, Flags]]:
    """For each source, a path that it shares with those to check it with, and its flags."""
    found = {}
    for entry in json.loads((BUILD / 'compile_commands.json').read_text()):
        flags = tuple(shlex.split(FOR_SPEED.sub('', entry['command'].partition(' -o ')[0])))
        for source in sources_of(entry['file']):
            is_alone = source == Path(entry['file']) and source.suffix != '.c'
            found[source] = (source.parent if is_alone else Path(entry['file']), flags)
    return found


def settings_for(source: Path) -> list[Path]:
    return [path for folder in source.parents if (path := folder / '.clang-tidy').exists()]


def stamp_of(source: Path, flags: Flags, version: str) -> Path:
    """Named by all that the result depends on: the tool, its settings, the flags and each project file read."""
    included = shlex.split(output_of(*flags, '-MM', str(source)).replace('\\\n', ' '))[1:]
    digest = hashlib.sha256((version + ' '.join([*flags, *ANALYSER]).replace(str(ROOT), '')).encode())
    for path in [*settings_for(source), *map(Path, included)]:
        digest.update(path.read_bytes())
    return CACHE / digest.hexdigest()


def unit_of(sources: list[Path]) -> Path:
    """The analyser looks into included .cpp files only if the including file is named like this."""
    if len(sources) == 1:
        return sources[0]
    mirror = BUILD / 'lint'
    unit = mirror / sources[0].parent.relative_to(ROOT) / f'UnifiedSource-{sources[0].name}'
    unit.parent.mkdir(parents=True, exist_ok=True)
    for settings in settings_for(sources[0]):
        if ROOT in settings.parent.parents:
            shutil.copy(settings, mirror / settings.relative_to(ROOT))
    unit.write_text(''.join(f'#include "{path}"  // NOLINT(bugprone-suspicious-include)\n' for path in sources))
    return unit


def check_together(sources: list[Path], flags: Flags, stamps: dict[Path, Path]) -> bool:
    unit = str(unit_of(sources))
    if len(sources) > 1:
        if subprocess.run([*flags, '-w', '-fsyntax-only', unit], capture_output=True).returncode != 0:
            half = len(sources) // 2
            return all([check_together(part, flags, stamps) for part in (sources[:half], sources[half:])])
    # One file's local name may shadow another's private one.
    command = ['clang-tidy', '--quiet', unit, '--', *flags[1:], '-Wno-shadow', *ANALYSER]
    if unit.endswith('.c'):
        command.insert(1, r'--header-filter=.*\.h$')  # A C header is held to C's rules, not to those of C++.
    run = subprocess.run(command, capture_output=True, text=True)
    blamed = {Path(name) for name in FINDING.findall(run.stdout)}
    if run.returncode == 0 or (blamed and blamed <= set(sources) and 'clang-diagnostic' not in run.stdout):
        for source in set(sources) - blamed:
            stamps[source].touch()
    if run.returncode != 0:
        print(run.stdout or run.stderr, flush=True)
    return run.returncode == 0


def check(sources: list[Path], jobs: int) -> list[bool]:
    built = compilations()
    if unbuilt := [str(source) for source in sources if source not in built]:
        print('no target builds', *unbuilt)
        return [False]
    CACHE.mkdir(parents=True, exist_ok=True)
    version = output_of('clang-tidy', '--version')
    with ThreadPoolExecutor(jobs) as pool:
        stamps = dict(zip(sources, pool.map(lambda source: stamp_of(source, built[source][1], version), sources)))
        groups: dict[tuple[Path, Flags], list[Path]] = defaultdict(list)
        for source in sources:
            if not stamps[source].exists():
                groups[built[source]].append(source)
        return list(pool.map(lambda key: check_together(groups[key], key[1], stamps), groups))
