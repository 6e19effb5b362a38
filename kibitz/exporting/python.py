"""A Python bot, put together from the source of the kernels that `heuristic` itself runs.

Each game has a module with a function `choose`. All that it calls or names is copied, and numpy's few functions are
replaced by those of `standalone.py`.
"""

import ast
import json
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from cardtable.players.schema import Section, Weights

_STANDALONE = f"{__package__}.standalone"
_OURS = ("cardtable.", "kibitz.")
_REPLACED = {"count", "lowest", "as_int64"}  # kernels' names that `standalone` defines again
_FOR_NUMPY = {"empty": "zeros", "array": "list", "int64": "int", "uint64": "int"}


class _Name(NamedTuple):
    module: str
    name: str


class _Module:
    """A module's source, its top-level definitions, and where each name that it imports comes from."""

    def __init__(self, name: str) -> None:
        spec = find_spec(name)
        assert spec
        self.name, self.lines = name, Path(str(spec.origin)).read_bytes().splitlines(keepends=True)
        self.tree = ast.parse(b"".join(self.lines))
        self.definitions = {defined: node for node in self.tree.body for defined in _defined_by(node)}
        self.imports = {
            alias.name: str(node.module)
            for node in self.tree.body
            if isinstance(node, ast.ImportFrom) and str(node.module).startswith(_OURS)
            for alias in node.names
        }

    def meaning(self, node: ast.AST, local: set[str]) -> _Name | None:
        """The definition that a name, or a module's attribute, stands for."""
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id not in local:
            if node.value.id == "np":
                return _Name(_STANDALONE, _FOR_NUMPY.get(node.attr, node.attr))
            package = self.imports.get(node.value.id)
            if package and _is_package(package) and find_spec(inner := f"{package}.{node.value.id}"):
                return _Name(inner, node.attr)
        if not isinstance(node, ast.Name) or node.id in local:
            return None
        if node.id in _REPLACED:
            return _Name(_STANDALONE, "int" if node.id == "as_int64" else node.id)
        if node.id in self.definitions:
            return _Name(self.name, node.id)
        return _module(self.imports[node.id]).meaning(node, set()) if node.id in self.imports else None

    def uses(self, statement: ast.stmt) -> Iterator[tuple[ast.expr, _Name]]:
        local = _locals_of(statement)
        waiting = list(_running_parts(statement))
        while waiting:
            node = waiting.pop()
            if isinstance(node, ast.expr) and (found := self.meaning(node, local)):
                yield node, found
            else:
                waiting += _running_parts(node)


_module = cache(_Module)


def python_bot(module: str, policy: Section) -> str:
    needed, order = set[_Name](), list[str]()
    waiting = [_Name(module, "choose"), _Name(_STANDALONE, "serve"), _Name(_STANDALONE, "weights")]
    while waiting:
        if (one := waiting.pop()) not in needed and (statement := _module(one.module).definitions.get(one.name)):
            needed.add(one)
            waiting += (used for _, used in _module(one.module).uses(statement))
    _visit(_STANDALONE, needed, order)
    _visit(module, needed, order)
    shared = Counter(one.name for one in needed)
    names = {one: f"{one.module.rpartition('.')[2]}_{one.name}" for one in needed if shared[one.name] > 1}
    imports = [node for node in _module(_STANDALONE).tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    parts = ["\n".join(map(ast.unparse, imports)), f"POLICY = {_table(policy, 0)}"]
    for name in order:
        source = _module(name)
        statements = dict.fromkeys(node for key, node in source.definitions.items() if _Name(name, key) in needed)
        parts.append(f"# ---- {str(ast.get_docstring(source.tree)).splitlines()[0]}")
        parts += (_text(source, statement, names) for statement in statements)
    return "\n" + "\n\n\n".join([*parts, 'if __name__ == "__main__":\n    serve(choose, weights(POLICY))\n'])


def _visit(module: str, needed: set[_Name], order: list[str]) -> None:
    """Put the module in the order, after those that it uses."""
    if module not in order:
        source = _module(module)
        for name in sorted(one.name for one in needed if one.module == module):
            for other in sorted({used.module for _, used in source.uses(source.definitions[name])} - {module}):
                _visit(other, needed, order)
        order.append(module)


def _table(section: Section, depth: int) -> str:
    """A section as a dictionary, with each key's meaning beside it."""
    lines = []
    for key, value in section:
        meaning = type(section).model_fields[key].description
        comment = f"  # {meaning}" * bool(meaning)
        if isinstance(section, Weights):
            lines.append(f'"{key}": {json.dumps(value)},{comment}')
        else:
            lines.append(f'"{key}": ' + _table(value, depth + 1).replace("{", "{" + comment, 1) + ",")
    return "{\n" + "".join(f"{'    ' * (depth + 1)}{line}\n" for line in lines) + "    " * depth + "}"


def _text(source: _Module, statement: ast.stmt, names: dict[_Name, str]) -> str:
    """A definition's source as plain Python, with names as they are in the one file."""
    if isinstance(statement, ast.ClassDef):
        fields = [f"    {name}: float" for node in statement.body for name in _defined_by(node)]
        purpose = ast.get_docstring(statement) or "Features, which are explained beside their weights."
        heading = f"class {_called(source, statement.name, names)}(NamedTuple):"
        return "\n".join([heading, f'    """{purpose}"""\n', *fields])
    lines = list(source.lines)
    edits = [
        (node.lineno, node.col_offset, node.end_col_offset, names.get(used, used.name))
        for node, used in source.uses(statement)
    ]
    for node in (inner for part in _running_parts(statement) for inner in ast.walk(part)):
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Tuple):  # an array's [row, column]
            row, column = node.slice.elts
            edits.append((row.lineno, row.end_col_offset or 0, column.col_offset, "]["))
    if isinstance(statement, ast.FunctionDef):
        start = statement.col_offset + len("def ")
        edits.append((statement.lineno, start, start + len(statement.name), _called(source, statement.name, names)))
    for line, start, end, text in sorted(edits, reverse=True):
        lines[line - 1] = lines[line - 1][:start] + text.encode() + lines[line - 1][end:]
    return b"".join(lines[statement.lineno - 1 : statement.end_lineno]).decode().rstrip()


def _called(source: _Module, name: str, names: dict[_Name, str]) -> str:
    return names.get(_Name(source.name, name), name)


def _defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) else []
    return [name.id for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)]


def _running_parts(node: ast.AST) -> list[ast.AST]:
    """A node's children, without its annotations and decorators."""
    if isinstance(node, ast.FunctionDef):
        return list(node.body)
    if isinstance(node, ast.AnnAssign):
        return [node.value] if node.value else []
    return [] if isinstance(node, ast.ClassDef) else list(ast.iter_child_nodes(node))


def _locals_of(statement: ast.stmt) -> set[str]:
    if not isinstance(statement, ast.FunctionDef):
        return set()
    stored = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return stored | {argument.arg for argument in statement.args.args}


def _is_package(name: str) -> bool:
    return bool((spec := find_spec(name)) and spec.submodule_search_locations)
