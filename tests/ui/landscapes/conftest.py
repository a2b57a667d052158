from types import SimpleNamespace

import pytest

from gdcore.ui.player.components import mount_player


@pytest.fixture
def look(open_page, monkeypatch):
    """Follows links to one page, and gives its scene, its named runs, its script and its words."""
    seen = SimpleNamespace(app=None)

    def take_home(scene, title, runs, parameters, script, caption):
        seen.runs, seen.script = runs, script

    def mount(scene, *arguments, **options):
        seen.scene = scene
        mount_player(scene, *arguments, **options)

    monkeypatch.setattr("gdcore.ui.landscapes.script.take_home", take_home)
    monkeypatch.setattr("gdcore.ui.page.mount_player", mount)

    def look(path, **query):
        seen.scene = None
        if seen.app is None:
            seen.app = open_page(path, **query)
        else:
            seen.app.query_params = {name: str(value) for name, value in query.items()}
            assert not seen.app.run().exception, (query, seen.app.exception[0].stack_trace)
        assert not seen.app.error, (query, seen.app.error[0].value)
        seen.text = " ".join(each.value for each in seen.app.markdown)
        return seen

    return look
