"""The timings, in a real browser: they fill in unasked, and stop when told or left."""

import time

import psutil
from playwright.sync_api import expect

from tests.browser.driving import serve


def wait_until_no_child(process):
    deadline = time.monotonic() + 40
    while psutil.Process(process.pid).children():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_the_sweep_fills_in_and_a_large_size_ends_with_its_visitor(new_tab):
    with serve() as (url, process):
        tab = new_tab(url).open("/normal-equation")
        tab.shows("With 2,000 features")
        tab.shows("returns nonsense")
        expect(tab.page.get_by_role("radio", name="More features")).to_be_checked()

        large = tab.page.get_by_role("button", name="10,000 features").first
        large.click()
        tab.shows("Measuring 1,000 rows × 10,000 features")
        tab.page.get_by_role("button", name="Stop").click()
        expect(large).to_be_enabled()
        wait_until_no_child(process)

        large.click()
        tab.shows("Measuring 1,000 rows × 10,000 features")
        assert psutil.Process(process.pid).children()
        tab.page.close()
        wait_until_no_child(process)
