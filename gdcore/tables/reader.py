"""`read_table`: from a file to a table, with no options."""

import io
import os
from typing import IO

import pandas as pd

from gdcore.tables.table import Reading, Table


def read_table(
    source: str | os.PathLike | bytes | IO, sheet: str | None = None, **options: object
) -> Table:
    """Read a clean CSV file."""
    frame = pd.read_csv(io.BytesIO(source) if isinstance(source, bytes) else source)
    return Table(frame, Reading("text", "utf-8", ",", header=1))
