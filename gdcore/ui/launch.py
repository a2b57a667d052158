"""The `gdlab` command: `streamlit run` on the packaged app, with any of Streamlit's flags."""

import sys

from streamlit.web import cli

from gdcore.ui.topics import APP_FOLDER


def main() -> None:
    cli.main(["run", str(APP_FOLDER / "app.py"), *sys.argv[1:]], prog_name="gdlab")
