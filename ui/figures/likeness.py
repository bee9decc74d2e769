"""The headline of the People page: what all did alike, and what only some did."""

from collections.abc import Sequence

from mentalbm.analysis.effects import Networks
from mentalbm.analysis.likeness import COST, FAR, FOOLED, SIZE, TIES, Traits
from mentalbm.analysis.statistics import percent
from mentalbm.charts import Axis, Plot
from mentalbm.human.table import HumanTable

from .naming import listed

YOU = "You"  # not the nickname, which would reach projectors and exported files
DOINGS = {
    SIZE: "slowed down on larger problems",
    TIES: "answered ties like 7 + 7 faster",
    COST: "took longer to say “false”",
    FOOLED: "fell for near misses",
    FAR: "rejected far misses faster",
}


def the_people(table: HumanTable) -> str:
    if table.people != 1:
        return "people"
    return "you" if table.title == YOU else "this person"


def awaited(why: str, who: str = "The network") -> Plot:
    return Plot(who, Axis(""), Axis(""), empty=why)


def headline(takers: Sequence[tuple[str, Traits]], networks: Networks | None = None) -> str:
    """A sentence a line. Someone did a thing if its whole interval is above 0.

    They did it "clearly" if another leans that way too, or if people's noisy times leave it open.
    """
    doings: dict[tuple[int, ...], list[str]] = {}
    close = set()
    for trait in takers[0][1]:
        found = [traits[trait] for _, traits in takers]
        did = tuple(place for place, effect in enumerate(found) if effect.low > 0)
        if did:
            doings.setdefault(did, []).append(DOINGS[trait])
        people = found[:-1] if networks else found
        leaning = any(-effect.value < effect.low <= 0 for effect in found)
        if leaning or any(effect.low <= 0 < effect.high for effect in people):
            close.add(did)
    alone, pair = len(takers) == 1, len(takers) == 2
    lines = []
    if not any(traits[SIZE].low > 0 for _, traits in takers):
        nobody = "Neither" if pair else "None"
        unclear = f"{takers[0][0]} did not clearly slow down on larger problems."
        lines.append(unclear if alone else f"{nobody} clearly {DOINGS[SIZE]}.")
    for did in sorted(doings, key=len, reverse=True):
        who = listed([takers[place][0] for place in did])
        if not alone:
            who = f"Only {who}" if len(did) < len(takers) else "Both" if pair else "All"
        lines.append(f"{who} {'clearly ' if did in close else ''}{listed(doings[did])}.")
    if networks and networks.partial:
        lines.insert(0, f"{networks.subject} got only {percent(networks.accuracy)} right.")
    return "\n".join(line[0].upper() + line[1:] for line in lines)
