"""The manual and the stub say what the module does."""
import ast
import doctest
import re
import unittest
from pathlib import Path

import lockstep
from support import ModuleTest

MANUAL = Path('docs/python.md')


def declared(body):
    """Each public name, with a function's number of parameters or a class's own declarations."""
    names = {}
    for node in body:
        if isinstance(node, ast.FunctionDef):
            names[node.name] = len(node.args.posonlyargs + node.args.args)
        elif isinstance(node, ast.ClassDef):
            names[node.name] = declared(node.body)
        elif isinstance(node, ast.AnnAssign):
            names[node.target.id] = node.annotation.id
    return names


def defined(owner):
    """The same. pybind11 has a signature only in the docstring, where mypy's stubtest does not look."""
    def describe(value):
        if isinstance(value, type):
            return defined(value)
        return len(re.findall(r'\b(?:self|arg\d+): ', value.__doc__)) if callable(value) else type(value).__name__
    return {name: describe(getattr(owner, name)) for name in vars(owner) if not name.startswith('_')}


class Manual(ModuleTest):
    def test_its_examples_run_and_print_what_it_shows(self):
        blocks = re.findall(r'^```(\w*)\n(.*?)^```', MANUAL.read_text(), re.MULTILINE | re.DOTALL)
        self.assertEqual({language for language, _ in blocks}, {'pycon'})
        examples = doctest.DocTestParser().get_doctest('\n'.join(code for _, code in blocks), {}, MANUAL.name, None, 0)
        results = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(examples)
        self.assertEqual((results.failed, results.attempted > 0), (0, True))

    def test_it_has_every_public_name(self):
        self.assertEqual({name for name in vars(lockstep) if not name.startswith('_')}, set(lockstep.__all__))
        for name in lockstep.__all__:
            self.assertRegex(MANUAL.read_text(), rf'`(lockstep\.)?{name}\b')

    def test_the_stub_matches_the_compiled_module(self):
        package = Path(lockstep.__file__).parent
        self.assertTrue((package / 'py.typed').exists())
        self.assertEqual(declared(ast.parse((package / '_native.pyi').read_text()).body), defined(lockstep._native))

    def test_the_version_is_the_programs(self):
        self.assertIn(lockstep.__version__, self.program('--version').split())


if __name__ == '__main__':
    unittest.main()
