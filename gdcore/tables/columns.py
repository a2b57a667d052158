"""Each column of text becomes numbers or dates, if nearly all of its cells are."""

import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gdcore.errors import Message
from gdcore.tables.cells import MISSING
from gdcore.tables.dates import Dates, looks_like_date, read_dates
from gdcore.tables.numbers import Number, decimal_marks, parse_number, read_numbers
from gdcore.tables.table import Doubt, excerpt

_SAMPLE_CELLS = 60
_ROWS_FOR_THREADS = 50_000
_MISSING = pa.array(sorted(MISSING))
_NAMED_AS_DATE = re.compile(r"(?i)date|day|time|日期|时间|時間")


@dataclass(eq=False)
class _Column:
    """A column on its way from `cells` to `values`."""

    name: str
    cells: pa.ChunkedArray
    sample: list[str] = field(default_factory=list)
    numbers: list[Number] = field(default_factory=list)
    values: NDArray | pd.Series | None = None
    dates: Dates | None = None
    unit: str = ""
    notes: list[Message] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Typed:
    frame: pd.DataFrame
    decimal: str
    notes: list[Message]
    doubts: list[Doubt]


def type_columns(
    cells: dict[str, pa.ChunkedArray], decimal: str | None, day_first: bool | None, usual: str
) -> Typed:
    """Type all columns. `usual` is the decimal mark to assume where no cell proves one."""
    columns = [_Column(name, column) for name, column in cells.items()]
    rows = len(columns[0].cells)

    def each(work: Callable[[_Column], None]) -> None:
        if rows < _ROWS_FOR_THREADS:
            list(map(work, columns))
        else:
            with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow releases the GIL
                list(pool.map(work, columns))

    each(_look)
    numeric = [column for column in columns if len(column.numbers) * 2 >= len(column.sample) > 0]
    votes = Counter(mark for column in numeric for mark in decimal_marks(column.numbers))
    mark = decimal or max((usual, ".", ","), key=lambda mark: votes[mark])
    each(lambda column: _convert(column, mark, decimal is not None, day_first))
    doubts = _settle_dates([column for column in columns if column.dates])
    if decimal is None and len(votes) != 1:
        doubts += _decimal_doubts(numeric, mark, usual)
    notes = [note for column in columns for note in column.notes]
    if units := [
        Message("{name} ({unit})", name=column.name, unit=column.unit)
        for column in columns
        if column.unit
    ]:
        notes.append(Message("Units taken off the numbers: {columns}.", columns=units))
    frame = pd.DataFrame({column.name: column.values for column in columns}, copy=False)
    return Typed(frame, mark, notes, doubts)


def _look(column: _Column) -> None:
    """Blank the missing values, and sample the rest from end to end."""
    missing = pc.is_in(column.cells, _MISSING)
    known = np.flatnonzero(~missing.to_numpy())
    if len(known) < len(missing):
        column.cells = pc.if_else(missing, None, column.cells)
    if len(known) > _SAMPLE_CELLS:
        # Steps of the golden ratio do not fall in step with any cycle in the rows.
        known = known[(np.arange(_SAMPLE_CELLS) * 0.6180339887 % 1 * len(known)).astype(int)]
    column.sample = [column.cells[at].as_py() for at in known.tolist()]
    column.numbers = [number for number in map(parse_number, column.sample) if number]


def _convert(column: _Column, decimal: str, forced: bool, day_first: bool | None) -> None:
    sample = column.sample
    if not sample:
        column.values = np.full(len(column.cells), np.nan)
        return
    # 20240131 is a date only where the column's name says so.
    if (
        not column.numbers
        or len(column.numbers) * 2 < len(sample)
        or _NAMED_AS_DATE.search(column.name)
    ):
        if sum(map(looks_like_date, sample)) * 2 >= len(sample):
            dates = read_dates(column.cells, day_first)
            if _few_strays(column, np.isnat(dates.values)):
                column.dates, column.values = dates, dates.values
                return
    if len(column.numbers) * 2 >= len(sample) and not _are_codes(sample):
        own = decimal_marks(column.numbers)
        _convert_numbers(column, own.pop() if len(own) == 1 and not forced else decimal)
    if column.values is None:
        column.values = column.cells.to_pandas()


def _are_codes(sample: list[str]) -> bool:
    """Digits that would be damaged as numbers: 00123, or more of them than a float holds."""
    if not all(cell.isdigit() for cell in sample):
        return False
    lengths = {len(cell) for cell in sample}
    padded = any(cell[0] == "0" and len(cell) > 2 for cell in sample)
    return padded or (len(lengths) == 1 and lengths.pop() > 15)


def _convert_numbers(column: _Column, decimal: str) -> None:
    spellings = Counter((number.currency, number.unit) for number in column.numbers)
    currency, unit = max(spellings, key=lambda pair: (spellings[pair], any(pair)))
    numbers = read_numbers(column.cells, decimal, currency, unit)
    units = [unit for unit, _ in numbers.units.most_common()]
    # One "12*" among thousands of bare numbers is a slip. 元 beside 万元 never is.
    others = numbers.units.total() - numbers.units[currency + unit]
    if len(set(units) - {""}) > 1 or others > 0.01 * numbers.units.total():
        column.notes.append(
            Message(
                "“{name}” mixes units ({units}), so it stays text.",
                name=column.name,
                units=[unit or Message("no unit") for unit in units[:5]],
            )
        )
    elif _few_strays(column, np.isnan(numbers.values)):
        values = numbers.values
        whole = all(np.array_equal(part, np.round(part)) for part in (values[:100], values))
        column.values = (
            values.astype(np.int64) if whole and np.abs(values).max() < 2**53 else values
        )
        column.unit = currency + unit


def _few_strays(column: _Column, unread: NDArray[np.bool_]) -> bool:
    """Whether the cells that could not be read are few enough to count as missing."""
    count = int(unread.sum()) - column.cells.null_count
    if not count:
        return True
    filled = len(unread) - column.cells.null_count
    words = column.cells.filter(unread).drop_null().unique()
    few = count <= max(filled / 10, min(2, filled // 3)) or (len(words) == 1 and count < filled / 2)
    facts = {"name": column.name, "count": count}
    shown = [excerpt(word) for word in words[:5].to_pylist()]
    if few:
        column.notes.append(
            Message(
                "Cells of “{name}” taken as missing: {count:,} ({words}).", words=shown, **facts
            )
        )
    elif count < filled / 2:
        column.notes.append(
            Message(
                "“{name}” stays text, because {count:,} of its cells are ({words}).",
                words=shown,
                **facts,
            )
        )
    return few


def _decimal_doubts(columns: list[_Column], decimal: str, usual: str) -> list[Doubt]:
    """1,234 throughout is in doubt. 1.234 only is where the file may well be European."""
    for column in columns:
        if isinstance(column.values, pd.Series) or len(decimal_marks(column.numbers)) == 1:
            continue
        for cell in column.sample:
            number = parse_number(cell) if "," in cell or "," in (usual, decimal) else None
            if number and number.ambiguous:
                other = "," if decimal == "." else "."
                question = Message(
                    "What number is {cell} in “{name}”?", cell=cell, name=column.name
                )
                answers = (Message("{value:g}", value=number.values[m]) for m in (decimal, other))
                return [Doubt(question, *answers, {"decimal": other})]
    return []


def _settle_dates(columns: list[_Column]) -> list[Doubt]:
    """A table has one order of day and month. A column that proves it settles the others."""
    read = [(column, column.dates) for column in columns if column.dates]
    open_ = [(column, dates) for column, dates in read if dates.other is not None]
    if not open_:
        return []
    proven = {dates.day_first for _, dates in read if dates.other is None} - {None}
    settled = len(proven) == 1
    day_first = proven.pop() if settled else open_[0][1].day_first
    for column, dates in open_:
        column.values = dates.values if dates.day_first == day_first else dates.other
    if settled:
        return []
    column = open_[0][0]
    day, month = Message("day first"), Message("month first")
    question = Message(
        "Does the day or the month come first in “{name}” ({cell})?",
        name=column.name,
        cell=column.sample[-1],
    )
    taken, other = (day, month) if day_first else (month, day)
    return [Doubt(question, taken, other, {"day_first": not day_first})]
