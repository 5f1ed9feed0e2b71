"""Debian's chromium, for tests of pictures and pages. It opens local files only."""

import shutil
from contextlib import contextmanager
from itertools import combinations

import pytest

from places import require

DESKTOP = {"width": 1360, "height": 860}
PHONE = {"width": 375, "height": 720}

_BOXES = """(selector) => [...document.querySelectorAll(selector)].map((part) => {
    const box = part.getBoundingClientRect();
    return [part.textContent, box.left, box.top, box.right, box.bottom];
})"""


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    """`with visit(markup) as page`. It fails if the page raises an error, opens a dialog or fetches anything."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    require(program, "chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    folder = tmp_path_factory.mktemp("pages")

    @contextmanager
    def open_page(markup, viewport=DESKTOP, name="page.html", **options):
        path = folder / name
        path.write_text(markup, "utf-8")
        with browser.new_context(
            viewport=viewport, offline=True, reduced_motion="reduce", **options
        ) as context:
            page, faults = context.new_page(), []
            page.set_default_timeout(15000)
            page.on("pageerror", faults.append)
            page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
            page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
            page.goto(path.as_uri())
            page.evaluate("document.fonts.ready")
            yield page
            assert faults == []

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield open_page
        browser.close()


def boxes(page, selector):
    """(text, left, top, right, bottom) of each element, as the browser has laid it out."""
    return page.evaluate(_BOXES, selector)


def overlapping(found, slack=1.0):
    return [
        (one[0], other[0])
        for one, other in combinations(found, 2)
        if min(one[3], other[3]) - max(one[1], other[1]) > slack
        and min(one[4], other[4]) - max(one[2], other[2]) > slack
    ]


def is_inside(inner, outer, slack=0.5):
    return all(outer[at] - slack <= inner[at] and inner[at + 2] <= outer[at + 2] + slack for at in (1, 2))
