import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.services import program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def new_page():
    """Each call gives a page with cookies of its own. A script error or a blocked resource fails the test."""
    chromium, errors = program("chromium", "chromium"), []
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)

        def open_page(**options):
            context = browser.new_context(**{"locale": "en-GB", **options})
            context.on("weberror", lambda error: errors.append(str(error.error)))
            context.on(
                "console", lambda line: "Content Security Policy" in line.text and errors.append(line.text)
            )
            return context.new_page()

        yield open_page
        browser.close()
    assert not errors
