"""The `gdlab` command: `streamlit run` on the packaged app, with any of Streamlit's flags."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    package = Path(__file__).parents[1]
    # A wheel carries the app inside the package; a checkout has it beside the package.
    folder = package / "app" if (package / "app").is_dir() else package.parent
    cli.main(["run", str(folder / "app.py"), *sys.argv[1:]], prog_name="gdlab")
