from contextlib import ExitStack

import pytest

from tests.kibitz.live.servers import PATIENCE, serving

DEVICES = {
    "mouse": {"viewport": {"width": 1280, "height": 800}},
    "keyboard": {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"},
    "touch": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server"), seed=1) as running:
        yield running


@pytest.fixture(autouse=True)
def no_error_is_logged(caplog):
    yield
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelname == "ERROR"] == []


@pytest.fixture
def visit(browser):
    """Opens a page in a browser of its own. A script error or a request to elsewhere fails the test.

    So does a dialog, unless one of the page's `answers` is left for it. Its text goes to `questions`.
    """
    noise = []

    def reply(page, dialog):
        (page.questions if page.answers else noise).append(dialog.message)
        dialog.accept() if page.answers and page.answers.pop(0) else dialog.dismiss()

    def open_page(url, device="mouse", **options):
        context = contexts.enter_context(browser.new_context(**DEVICES[device], reduced_motion="reduce", **options))
        context.set_default_timeout(PATIENCE * 1000)
        page, site = context.new_page(), "/".join(url.split("/")[:3])
        page.on("console", lambda message: message.type == "error" and noise.append(message.text))
        page.on("pageerror", noise.append)
        page.answers, page.questions = [], []
        page.on("dialog", lambda dialog: reply(page, dialog))
        page.on("request", lambda sent: site in sent.url or noise.append(sent.url))
        page.goto(url)
        return page

    with ExitStack() as contexts:
        yield open_page
    assert noise == []
