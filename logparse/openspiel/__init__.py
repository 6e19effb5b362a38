"""OpenSpiel's records of Oh Hell, gin and cribbage: its playthroughs, and Kaggle Game Arena's episodes."""

from logparse.formats.detection import EARLY, FormatEntry, format_in, search

is_playthrough = search(r"^[ \t]*game: \S.*\s+GameType\.", "GameType.")


def is_episode(text: str) -> bool:
    return '"openSpielGameString"' in text


ENTRIES = (
    FormatEntry("openspiel", format_in(f"{__name__}.playthrough"), is_playthrough, order=EARLY),
    FormatEntry("kaggle-arena", format_in(f"{__name__}.episode"), is_episode, order=EARLY),
)
