"""The rules that a user plays by: those of most of the logged hands, unless others are asked for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeAlias

import polars as pl

from cardtable.games.registry import GAMES
from cardtable.players.parameters import Parameters
from cardtable.rules.rule_sets import RuleSet
from cardtable.runtime.errors import UsageError
from logparse.tables import EventTables
from stats.tuning.method import TUNING_METHODS

# A rule set and its options, for every game that has them; or such text by game.
AskedRules: TypeAlias = str | Mapping[str, str]

_OTHERS_NAMED = 3


@dataclass(frozen=True)
class ChosenRules:
    """The `rules` to simulate a game under, and how they relate to its logs.

    `shares` gives each rule set's share of the logged hands, the commonest first. `hands` are the ids of those played
    under `rules`. A hand that no bundled player could play, such as a no-limit one, is in neither.
    """

    game: str
    rules: RuleSet
    asked: bool
    shares: Mapping[str, float]
    hands: pl.Series
    size_varies: bool = False  # so that each opponent is met at its own usual size of table

    @property
    def text(self) -> str:
        """As `--rules` takes them."""
        return GAMES[self.game].describe(self.rules)

    @property
    def playable(self) -> bool:
        """Whether they are the user's: asked for, or those of some logged hand, and not merely the game's default."""
        return self.asked or bool(self.shares)

    @property
    def flags(self) -> list[str]:
        """What `kibitz match` needs, beside a bot for each seat, to play under them."""
        return [] if self.rules == GAMES[self.game].rules() else ["--rules", self.text]

    @property
    def remark(self) -> str:
        """A sentence on why these rules were chosen, or nothing if every hand was played under them."""
        if not self.playable:
            return "No hand was played under rules that the bundled players can play, such as fixed limit."
        if self.shares.keys() <= {_kind(self.game, self.rules)}:
            return ""
        named = [f"{text} ({share:.0%})" for text, share in self.shares.items()][:_OTHERS_NAMED]
        more = f" and {len(self.shares) - len(named)} more" * (len(self.shares) > len(named))
        why = "These rules were asked for" if self.asked else "The commonest rules are used, and --rules chooses others"
        return f"The hands were played under {', '.join(named)}{more}. {why}."


def rules_for_reading(asked: AskedRules) -> dict[str, str]:
    """By game, the rules for logs that state none. Text that names no game must suit at least one."""
    texts = dict.fromkeys(GAMES, asked) if isinstance(asked, str) else {GAMES[game].name: asked[game] for game in asked}
    suited, errors = {}, []
    for game, text in texts.items():
        try:
            GAMES[game].rules(text)
            suited[game] = text
        except UsageError as error:
            errors.append(f"{game}: {error}")
    if errors and not (suited and isinstance(asked, str)):
        raise UsageError("\n".join(errors))
    return {game: text for game, text in suited.items() if text}


def choose_rules(
    tables: Mapping[str, EventTables], asked: AskedRules = "", players: Sequence[str] = ()
) -> dict[str, ChosenRules]:
    """Each game's rules. Text that names no game is for each game that it is valid in, and must suit at least one."""
    if not isinstance(asked, str):
        texts = {GAMES[game].name: text for game, text in asked.items()}
        for game in texts.keys() - tables.keys():
            raise UsageError(f"rules are given for {game}, and there are no such hands to use")
        return {game: rules_of(game, its, texts.get(game, ""), players) for game, its in tables.items()}
    chosen, errors = {}, {}
    for game, its in tables.items():
        try:
            chosen[game] = rules_of(game, its, asked, players)
        except UsageError as error:
            chosen[game], errors[game] = rules_of(game, its, "", players), error
    if errors and len(errors) == len(tables):
        raise UsageError("\n".join(f"{game}: {error}" for game, error in errors.items()))
    return chosen


def rules_of(game: str, tables: EventTables, asked: str = "", players: Sequence[str] = ()) -> ChosenRules:
    """One game's rules: the commonest in the hands of `players`, or of anyone.

    Options that are asked for without a rule set's name change the logs' own rules.
    """
    logged = TUNING_METHODS[game].logged_rules(tables).drop_nulls("rules").cast({"rules": pl.String})
    seats = tables["seats"].filter(pl.col("player").is_in(list(players)))
    own = logged.join(seats, on="hand_id", how="semi") if players else logged
    counts = own["rules"].value_counts().sort("count", "rules", descending=[True, False])
    hands = {GAMES[game].rules(text): count for text, count in counts.rows()}
    kinds = Counter[str]()
    for one, count in hands.items():
        kinds[_kind(game, one)] += count
    commonest = (one for one in hands if _kind(game, one) == kinds.most_common(1)[0][0])
    rules = next(commonest, GAMES[game].rules())
    if asked:
        start = _name_in(asked) or GAMES[game].describe(rules)
        options = [part for part in asked.split(",") if part.strip() != start]
        rules = GAMES[game].rules(",".join([start, f"players={rules.players}", *options]))
    same = [text for text in logged["rules"].unique() if _kind(game, GAMES[game].rules(text)) == _kind(game, rules)]
    return ChosenRules(
        game,
        rules,
        bool(asked),
        {text: count / len(own) for text, count in kinds.most_common()},
        logged.filter(pl.col("rules").is_in(same))["hand_id"],
        TUNING_METHODS[game].table_size_varies and bool(same) and "players" not in asked,
    )


def recorded_rules(game: str, bots: Sequence[str]) -> dict[str, str]:
    """The rules that the bots' parameter files were tuned under, by file. A file that records none is left out."""
    recorded = {}
    for file in dict.fromkeys(bot.rpartition("@")[2] for bot in bots):
        if file.lower().endswith((".toml", ".json")):
            with suppress(UsageError):  # entering the bot reports a file that is at fault
                recorded[file] = Parameters.load(file)[game].source.rules
    return {file: text for file, text in recorded.items() if text}


def tuned_for_other_rules(game: str, bots: Sequence[str], rules: RuleSet) -> dict[str, str]:
    """The rules in the bots' parameter files, by file, where they are not the rules given."""
    others = {}
    for file, text in recorded_rules(game, bots).items():
        with suppress(UsageError):  # the text was edited, and names no rules
            if _kind(game, GAMES[game].rules(text)) != _kind(game, rules):
                others[file] = text
    return others


def _name_in(text: str) -> str:
    first = text.partition(",")[0].strip()
    return "" if "=" in first else first


def _kind(game: str, rules: RuleSet) -> str:
    """The rules as text, without the number of players in a game where they come and go."""
    usual = GAMES[game].rules().players
    return GAMES[game].describe(replace(rules, players=usual) if TUNING_METHODS[game].table_size_varies else rules)
