import os

import pytest

from tests.browser.driving import NoBrowser, Tab, chromium, serve


@pytest.fixture(scope="session")
def browser():
    try:
        with chromium() as launched:
            yield launched
    except NoBrowser as absent:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(absent))


@pytest.fixture(scope="session")
def server(browser):
    with serve() as (url, _process):
        yield url


@pytest.fixture
def new_tab(browser, server):
    """Opens visitors' tabs. Afterwards none may have thrown, or asked another host for anything."""
    tabs = []

    def new_tab(url=server, **options):
        tabs.append(Tab(browser, url, **options))
        return tabs[-1]

    yield new_tab
    for tab in tabs:
        tab.context.close()
        assert tab.errors == []
        own = ("/".join(tab.url.split("/")[:3]) + "/", "blob:", "data:", "file:")
        assert [request for request in tab.requests if not request.startswith(own)] == []


@pytest.fixture
def tab(new_tab):
    return new_tab()
