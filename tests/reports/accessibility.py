"""axe-core, which `python dev.py test` fetches with npm."""

from dev import AXE
from tests.support import unavailable


def violations(page):
    """Each rule that the page on view breaks, with the first element that does."""
    if not AXE.exists():
        unavailable("axe-core is not installed")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [(one["id"], one["nodes"][0]["html"][:200], one["nodes"][0]["failureSummary"]) for one in found]
