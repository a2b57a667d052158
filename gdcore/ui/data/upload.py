"""A visitor's own table. It is parsed once, and lives only in that visitor's session."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gdcore import tables
from gdcore.errors import InputError, Message
from gdcore.ui.data.choice import DATA
from gdcore.ui.state import remember, visit


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)
    options: Mapping[str, Any] = field(default_factory=dict)  # overrides for `read_table`
    settled: set[str] = field(default_factory=set)  # the doubts that the visitor has answered


@dataclass(frozen=True, eq=False)
class Upload:
    file: File
    table: tables.Table
    guess: tables.Guess
    usable: tables.Usable
    # Stands for the upload in caches, which then do not keep a replaced table in memory.
    token: object = field(default_factory=object)


def refuse(file: File, error: InputError) -> None:
    """Say at the top of the page why the file was not loaded."""
    refusal = Message("“{name}” was not loaded. {why}", name=file.name, why=error.message)
    visit().notices.append(refusal)


def accept(file: File) -> bool:
    """Switch to the file's table. If it cannot be fitted, say why and keep what was loaded."""
    visit().last_file = file
    try:
        table = tables.read_table(file.content, **file.options)
        guess = tables.guess_columns(table.frame)
        first_fit = tables.Selection(guess.target, guess.features, missing=guess.missing)
        dataset = tables.prepare(table.frame, first_fit)
    except InputError as error:
        refuse(file, error)
        return False
    before = visit().upload
    awaited = before is None and DATA.value.source == "upload"  # by a link, with its choices
    same_columns = (
        before is not None
        and before.file.content is file.content
        and before.table.frame.columns.equals(table.frame.columns)
    )
    if not (awaited or same_columns):
        DATA.reset(missing=guess.missing)
    DATA.update(source="upload")
    visit().upload = upload = Upload(file, table, guess, tables.usable_columns(table.frame))
    visit().remembered.clear()
    remember("dataset", (upload.token, first_fit), lambda: dataset)  # the page asks for it next
    return True


def reread(file: File, **options: Any) -> None:
    """Read a file again with these overrides. None leaves one to the reader."""
    merged = {**file.options, **options}
    accept(replace(file, options={k: v for k, v in merged.items() if v is not None}))
