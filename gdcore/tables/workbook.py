"""XLSX, XLS and ODS workbooks, cut into the same cells as a text file."""

import io
import re
import zipfile
import zlib
from itertools import islice

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gdcore.errors import InputError, Message
from gdcore.tables import limits
from gdcore.tables.cells import Row, is_value
from gdcore.tables.grid import Grid, check_shape
from gdcore.tables.layout import find_layout
from gdcore.tables.separators import SAMPLE_LINES
from gdcore.tables.table import Format, Reading

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def read_workbook(data: bytes, sheet: str | None, header: int | None) -> Grid:
    try:
        kind = _inspect_archive(data) if data.startswith(_ZIP) else "xls"
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets = tuple(
                about.name for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet
            )
            if sheet is not None and sheet not in sheets:
                raise InputError(
                    "The workbook has no sheet “{name}”. Its sheets are {names}.",
                    name=str(sheet),
                    names=sheets,
                )
            hidden = {s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible}
            choices = [sheet] if sheet else sorted(sheets, key=lambda name: name in hidden)
            taken, rows = _first_table(book, choices)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(
            "The workbook cannot be opened: it is damaged, or protected by a password."
        ) from error
    layout = find_layout(rows[: SAMPLE_LINES + (header or 0)], header)
    # Blank rows stay, because one sets a footnote apart from the data.
    body = [[""] * len(rows[0].cells)] * (rows[-1].line - layout.first + 1)
    for row in rows:
        if row.line >= layout.first:
            body[row.line - layout.first] = row.cells
    columns = [pa.array(column, pa.string()) for column in zip(*body, strict=True)]
    cells = pa.table(columns, names=[str(at) for at in range(len(columns))])
    notes = []
    if sheet is None and len(sheets) > 1:
        notes.append(
            Message(
                "Only one sheet is read. The others are {names}.",
                names=[name for name in sheets if name != taken],
            )
        )
    reading = Reading(kind, header=layout.header, sheet=taken, sheets=sheets)
    return Grid(cells, layout.names or [""] * len(columns), layout, reading, notes=notes)


def _inspect_archive(data: bytes) -> Format:
    """Refuse what would not fit in memory, before any of it is loaded."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.namelist()
        if "content.xml" not in parts and not any(part.startswith("xl/") for part in parts):
            raise InputError("The file is a zip archive, not a workbook. Unpack it first.")
        if sum(part.file_size for part in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise InputError(
                "The workbook unpacks to more than the limit of {limit} MB. Save it as CSV.",
                limit=limits.MAX_UNPACKED_BYTES // limits.MEGABYTE,
            )
        for part in parts:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part):
                _check_span(archive.read(part))
    return "ods" if "content.xml" in parts else "xlsx"


def _check_span(xml: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell in a tiny file can fill memory."""
    letters = set(re.findall(rb' r="([A-Z]{1,3})\d+"[^>/]*>', xml))
    if not letters:
        return
    last = max(letters, key=lambda name: (len(name), name))
    columns = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last)))
    rows = max(
        map(int, re.findall(rb'row [^>]*?\br="(\d{1,9})"[^>]*>(?:<[^>]*/>)*+<[^/]', xml)), default=0
    )
    check_shape(rows, columns, limits.MAX_SHEET_CELLS)


def _first_table(book: CalamineWorkbook, names: list[str]) -> tuple[str, list[Row]]:
    """The first sheet that looks like a table of numbers, so not a cover or a page of notes."""
    fallback = None
    for name in names:
        sheet = book.get_sheet_by_name(name)
        if sheet.end is None:
            continue
        check_shape(sheet.end[0] + 1, sheet.end[1] + 1, limits.MAX_SHEET_CELLS)
        lines = enumerate(sheet.to_python(skip_empty_area=False), 1)
        rows = [row for at, line in lines if (row := Row(at, list(map(_spell, line)))).filled]
        numeric = [row for row in islice(rows, SAMPLE_LINES) if any(map(is_value, row.cells))]
        if len(numeric) > max(1, min(len(rows), SAMPLE_LINES) / 2):
            return name, rows
        if rows and (fallback is None or len(rows) > len(fallback[1])):
            fallback = name, rows
    if fallback is None:
        raise InputError("There is nothing on {names}.", names=names)
    return fallback


def _spell(value: object) -> str:
    """A cell as text that can be read in only one way, so that no decimal mark can change it."""
    if not isinstance(value, float):
        return str(value).strip()
    text = repr(value).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." and "e" not in text else text
