import pytest


@pytest.fixture(params=[pytest.param(1200, id="desktop"), pytest.param(360, id="phone")])
def page(request, browser, report):
    """The module's `report`, open. Anything on the console, and any request but for the file itself, fails the test."""
    tab, noise = browser.new_page(viewport={"width": request.param, "height": 800}), []
    tab.on("console", lambda message: noise.append(message.text))
    tab.on("pageerror", noise.append)
    tab.on("dialog", noise.append)
    tab.on("request", lambda sent: sent.url.startswith(report.as_uri()) or noise.append(sent.url))
    tab.goto(report.as_uri())
    yield tab
    tab.close()
    assert noise == []
