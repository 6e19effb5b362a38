"""A page that steps through one hand."""

from reports import replayer
from reports.pages.templating import TEMPLATES
from reports.replayer.replays import Replays
from stats.review.hands import Hand


def render(hand: Hand, seat: int) -> str:
    replays = Replays(False, {})
    replays.link_to_hand(hand, seat)
    return TEMPLATES.get_template("replay_page.html").render(replays=replays, replayer=replayer)
