"""Checking that a plan matches the tournament that it resumes, and taking in the allowed changes of entrants."""

import secrets
from collections.abc import Mapping
from dataclasses import replace

from cardtable.matches.bot_names import other_names
from cardtable.runtime.errors import UsageError
from kibitz.arena.database import Changes, Database, Entry
from kibitz.arena.plan import Plan
from kibitz.arena.schedule import Schedule
from kibitz.arena.work_units import last_round

_ANOTHER = "Give a new folder for this one"


def record_plan(database: Database, plan: Plan, digests: Mapping[str, str], amend: bool) -> Plan:
    """Record the plan, and give it back with its seed. `digests` stand for the entrants' code."""
    recorded, folder = database.terms(), database.path.parent
    if plan.seed is None:
        plan = replace(plan, seed=recorded.get("seed", secrets.randbits(63)))
    for key, value in plan.terms().items():
        if recorded.get(key, value) != value:  # an older record may lack a term
            change = "another seed" if key == "seed" else f"{key} = {recorded[key]}, not {value}"
            raise UsageError(f"{folder} holds another tournament: it has {change}. {_ANOTHER}")
    listed, known, home = recorded.get("entrants", {}), database.entrants(), str(plan.home.absolute())
    names = {name: recorded_name(name, bot, known) or name for name, bot in plan.entrants.items()}
    if len(set(names.values())) < len(names):
        names = {name: name for name in names}
    entries = {names[name]: Entry(bot, home, True, digests.get(name, "")) for name, bot in plan.entrants.items()}
    plan = replace(plan, entrants={name: entry.bot for name, entry in entries.items()})
    if plan.format == "ladder":
        changes = Changes(_on_a_ladder(entries, known, listed))
    else:
        changes = _amended(database, plan, entries, listed, amend) if recorded else Changes(entries)
    free_terms = {"entrants": dict(plan.entrants), "rounds": plan.rounds, "left_out": dict(plan.left_out)}
    database.change(changes._replace(terms=plan.terms() | free_terms))
    return plan


def recorded_name(name: str, bot: str, known: Mapping[str, Entry]) -> str | None:
    """The name under which the record has this bot. One that is named after its path may have had more of it."""
    return next((one for one in other_names(name, bot) if one in known and known[one].bot == bot), None)


def _on_a_ladder(
    entries: Mapping[str, Entry], known: Mapping[str, Entry], listed: Mapping[str, str]
) -> dict[str, Entry]:
    """The changes to a ladder's entrants since the plan was last given, so that joins and leaves last."""
    changed = {name: known[name]._replace(active=False) for name in listed if name not in entries}
    for name, entry in entries.items():
        if listed.get(name) != entry.bot:
            changed[name] = entry
        elif known[name].bot == entry.bot:
            changed[name] = known[name]._replace(home=entry.home)
    return changed


def _amended(
    database: Database, plan: Plan, entries: Mapping[str, Entry], listed: Mapping[str, str], amend: bool
) -> Changes:
    known, folder = database.entrants(), database.path.parent
    late, withdrawn = [name for name in entries if name not in known], [name for name in known if name not in entries]
    corrected = [name for name in known if name in entries and _differ(known[name], entries[name])]
    placed = {"knockout": None, "gauntlet": plan.challengers}.get(plan.format, 0)  # how many places in the list matter
    if list(listed)[:placed] != list(entries)[:placed]:
        which = "entrants" if plan.format == "knockout" else "challengers"
        raise UsageError(f"{folder} holds a {plan.format} with other {which}, or in another order. {_ANOTHER}")
    kinds = {"new": late, "changed": corrected, "gone": withdrawn}
    if not (told := "; ".join(f"{kind}: {', '.join(names)}" for kind, names in kinds.items() if names)):
        return Changes(entries)
    if not amend:
        effect = "the results so far stand" if plan.format == "knockout" else "games of the changed or gone are void"
        remedy = f"With `kibitz tournament --amend` it takes them, and {effect}"
        raise UsageError(f"{folder} holds a tournament with other entrants ({told}). {remedy}. Or give a new folder")
    if plan.format == "knockout":
        return Changes(entries)
    fixtures, out = database.fixtures(), {*corrected, *withdrawn}
    standing = [one for one in fixtures if out.isdisjoint(one.players)]
    names = [name for name in [*known, *late] if name in entries]
    drawn = Schedule(plan, database).completing(names, range(1, last_round(fixtures) + 1), standing)
    void = [one.number for one in fixtures if not out.isdisjoint(one.players)]
    return Changes(entries, withdrawn, void, list(drawn))


def _differ(old: Entry, new: Entry) -> bool:
    """Whether two entries are different bots. The same code at another path is the same bot."""
    return old.digest != new.digest if old.digest and new.digest else old.bot != new.bot
