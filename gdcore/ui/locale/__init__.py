"""The translations. `python -m gdcore.ui.locale` brings each catalogue up to date with the code."""

from pathlib import Path

from babel.messages import extract, pofile

FOLDER = Path(__file__).parent
_ROOT = FOLDER.parents[2]
_MARKERS = dict.fromkeys(["_", "N_", "Message", "InputError", "DivergenceError"])


def messages() -> list[str]:
    """Every translatable string in the source, in the order of the files."""
    files = sorted([*(_ROOT / "gdcore").rglob("*.py"), *(_ROOT / "pages").glob("*.py")])
    found = (extract.extract_from_file("python", file, _MARKERS) for file in files)
    return list(dict.fromkeys(str(text) for each in found for _line, text, *_rest in each))


def translations(code: str) -> dict[str, str]:
    path = FOLDER / f"{code}.po"
    if not path.exists():
        return {}
    with path.open("rb") as source:
        return {str(each.id): str(each.string) for each in pofile.read_po(source) if each.id}


def write(code: str, known: dict[str, str]) -> None:
    """A catalogue of today's strings, with the `known` translations and blanks for the rest."""
    lines = ['msgid ""', 'msgstr "Content-Type: text/plain; charset=utf-8\\n"']
    for text in messages():
        lines += [
            "",
            f"msgid {pofile.escape(text)}",
            f"msgstr {pofile.escape(known.get(text, ''))}",
        ]
    (FOLDER / f"{code}.po").write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
