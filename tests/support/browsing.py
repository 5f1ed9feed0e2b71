"""Debian's Chromium and Firefox, for tests of pictures and pages."""

import shutil
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from itertools import combinations

import pytest

from support.places import require

DESKTOP = {"width": 1360, "height": 860}
PHONE = {"width": 375, "height": 720}

_PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
_MALFORMED_FORMULAS = """() => [
    ...document.querySelectorAll("mfrac, msub, msup, mover, munder, msubsup, munderover"),
].filter((each) => each.children.length !== (each.matches("msubsup, munderover") ? 3 : 2))
    .map((each) => each.outerHTML)"""
# Now and then Firefox never keeps this promise, and `evaluate` would wait for it for ever.
_FONTS_READY = "Promise.race([document.fonts.ready, new Promise((done) => setTimeout(done, 5000))])"
_BOXES = """(selector) => [...document.querySelectorAll(selector)].map((part) => {
    const box = part.getBoundingClientRect();
    return [part.textContent, box.left, box.top, box.right, box.bottom];
})"""


@pytest.fixture(scope="module")
def tab_in():
    """`tab_in("firefox")` is a new tab, with storage of its own. Each browser starts once for a module."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, ExitStack() as running:

        @cache
        def started(name):
            program = next(filter(None, map(shutil.which, _PROGRAMS[name])), None)
            require(program, f"{name} is not on the PATH")
            # The channel makes Playwright speak WebDriver BiDi, which Mozilla's own builds understand.
            channel = "moz-firefox" if name == "firefox" else None
            browser = getattr(playwright, name).launch(executable_path=program, channel=channel)
            return running.enter_context(closing(browser))

        def new_tab(name, **options):
            return started(name).new_page(has_touch=True, reduced_motion="reduce", **options)

        yield new_tab


@pytest.fixture(scope="module", params=list(_PROGRAMS))
def each_browser(request):
    """A test that uses it runs once with each name. Firefox cannot `emulate_media`, but it makes PDFs."""
    return request.param


@pytest.fixture(scope="module")
def visit(tab_in, tmp_path_factory):
    """`with visit(markup) as page` fails if the page raises an error, opens a dialog or fetches anything."""
    return _visitor(tab_in("chromium", offline=True), tmp_path_factory)


@pytest.fixture(scope="module")
def visit_each(tab_in, each_browser, tmp_path_factory):
    """The same, in Chromium and then in Firefox."""
    return _visitor(tab_in(each_browser, offline=True), tmp_path_factory)


def is_half_read_formula(error):
    """Firefox may lay out a formula that it has not finished parsing, and complain of its missing part."""
    return "Incorrect number of children for <m" in str(error)


def _visitor(page, tmp_path_factory):
    faults, fetched = [], set()
    page.on("pageerror", lambda error: is_half_read_formula(error) or faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: fetched.add(request.url))

    @contextmanager
    def open_page(markup, viewport=DESKTOP, name="page.html"):
        path = tmp_path_factory.mktemp("page") / name
        path.write_text(markup, "utf-8")
        faults.clear()
        fetched.clear()
        page.set_viewport_size(viewport)
        page.emulate_media(media="null", color_scheme="null")
        page.goto(path.as_uri())
        page.evaluate(_FONTS_READY)
        assert page.evaluate(_MALFORMED_FORMULAS) == []
        try:
            yield page
        finally:
            # Chromium gives all local files one store.
            page.evaluate("localStorage.clear()")
        assert not faults, faults
        elsewhere = {url for url in fetched if not url.startswith("data:")} - {path.as_uri()}
        assert not elsewhere, elsewhere

    return open_page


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
