import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def shared_data():
    """The public data files, which live beside the checkout and not in it."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the public data folder ../shared is absent")
    return folder / "data"


@pytest.fixture(scope="session")
def open_page(tmp_path_factory):
    """Runs a page from a link, without a browser: `open_page("regression", source="houses")`."""
    from streamlit.runtime.pages_manager import PagesManager
    from streamlit.testing.v1 import AppTest

    # AppTest would draw nothing from app.py, which only builds the server.
    folder = tmp_path_factory.mktemp("app")
    shutil.copytree(ROOT / "pages", folder / "pages")
    script = folder / "main.py"
    script.write_text("from gdcore.ui.shell import run_app\n\nrun_app()\n")

    def open_page(path, upload=None, may_refuse=False, **query):
        """`upload` is a file dropped before. Unless `may_refuse`, the page must run to its end."""
        app = AppTest.from_file(script, default_timeout=120)
        query = {name: str(value) for name, value in query.items()}
        app.query_params.update(query)
        app.run()
        if upload is not None:
            app.switch_page("pages/regression.py").query_params.clear()
            app.run().file_uploader[0].set_value(("table.csv", upload, "text/csv")).run()
            app.switch_page("pages/home.py").run()
        if path:
            app.switch_page(f"pages/{path.replace('-', '_')}.py").query_params.clear()
            app.query_params.update(query)
            app.run()
        assert not app.exception, [app.exception[0].message, *app.exception[0].stack_trace]
        refusals = [each.value for each in app.error if each.icon == ":material/error:"]
        assert may_refuse or not refusals, refusals
        return app

    # As under st.App. Otherwise AppTest runs a script in pages/ by itself, without the shell.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(PagesManager, "is_pages_directory_enabled", False)
        yield open_page
