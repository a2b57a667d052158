"""How a checked operation is spelt in NumPy, for scripts. Typed text is never copied into one."""

import ast
import keyword
from collections.abc import Mapping, Sequence
from typing import Any

_SPELLINGS = {"norm": "linalg.norm", "concatenate": "hstack", "list": "array"}


def variable(name: str, number: int) -> ast.Name:
    """The typed name if it is a harmless one. No typed name starts with an underscore.

    >>> variable("r", 1).id, variable("lambda", 2).id
    ('r', '_2')
    """
    plain = name.isascii() and name.isidentifier() and name[0].isalpha()
    taken = keyword.iskeyword(name) or name in ("np", "len")
    return ast.Name(name if plain and not taken else f"_{number}")


def numpy(name: str) -> ast.expr:
    return ast.Attribute(ast.Name("np"), name)


def subscript(array: ast.expr, index: Sequence[Any]) -> ast.expr:
    def part(item: Any) -> ast.expr:
        if not isinstance(item, slice):
            return ast.Constant(item)
        bounds = (item.start, item.stop, item.step)
        return ast.Slice(*(None if bound is None else ast.Constant(bound) for bound in bounds))

    parts = [part(item) for item in index]
    return ast.Subscript(array, parts[0] if len(parts) == 1 else ast.Tuple(parts))


def call(
    name: str, arrays: Sequence[ast.expr], axes: Sequence[int], settings: Mapping[str, Any]
) -> ast.expr:
    """`axes` holds each array's number of axes, since a plain number has no `@` and no `.T`."""
    arguments = list(arrays)
    match name:
        case "dot" if all(axes):
            return ast.BinOp(arrays[0], ast.MatMult(), arrays[1])
        case "transpose" if all(axes):
            return ast.Attribute(arrays[0], "T")
        case "len":
            return ast.Call(ast.Name("len"), arguments, [])
        case "float":
            name = "squeeze"
        case "list" | "concatenate":
            joins_rows = name == "concatenate" and max(axes) > 1
            name, arguments = "vstack" if joins_rows else name, [ast.List(arguments)]
        case "reshape":
            sizes: Any = tuple(settings.values())
            arguments.append(ast.Constant(sizes[0] if len(sizes) == 1 else sizes))
            settings = {}
    keywords = [ast.keyword(key, ast.Constant(value)) for key, value in settings.items()]
    return ast.Call(numpy(_SPELLINGS.get(name, name)), arguments, keywords)
