"""Imports point one way, pages → ui → engine, and slow libraries load only when they are needed."""

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_engine_knows_nothing_of_the_app_nor_the_ui_of_the_pages():
    files = list((ROOT / "gdcore").rglob("*.py"))
    assert len(files) > 50
    for file in files:
        banned = ("pages.", "app.")
        if ROOT / "gdcore" / "ui" not in file.parents:
            banned += ("streamlit", "plotly", "gdcore.ui")
        assert not [name for name in imported_by(file) if name.startswith(banned)], file


def test_the_home_page_waits_for_no_slow_library():
    code = (
        "import sys, gdcore.ui.shell, gdcore.ui.page, gdcore.ui.home as home; home.race('en');"
        "print(sorted({'sklearn', 'sympy', 'numba', 'pandas'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.strip() == "[]", done.stderr
