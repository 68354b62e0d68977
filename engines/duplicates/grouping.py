"""Turns verdicts on pairs into groups. Being the same is not transitive, so links are never just followed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from engines.duplicates.traits import Traits
from engines.duplicates.values import Picture, Verdict

# Positions among the pictures, which are sorted best first. The first member is the group's leader.
Group = list[int]


class Welcome(NamedTuple):
    newcomer: int
    host: int
    group: Group


# A group this large makes a lone borderline picture look like one more of its copies, not like a rival.
ESTABLISHED = 4
MUCH_SMALLER = 0.4  # in area


def find_groups(
    pictures: Sequence[Picture],
    verdict: Callable[[Picture, Picture], Verdict],
    *,
    together: Iterable[tuple[str, str]] = (),
    apart: Iterable[tuple[str, str]] = (),
) -> list[list[Picture]]:
    """Every picture in exactly one group, the largest first. `together` and `apart` overrule the verdicts.

    From the largest down, a picture joins a group if it is the same as one of the two best members, and
    differs neither from them nor from the member least like it.
    """
    ranked = sorted(pictures, key=lambda picture: (-_area(picture), picture.sha256))
    positions = {picture.sha256: position for position, picture in enumerate(ranked)}

    def located(pairs: Iterable[tuple[str, str]]) -> list[tuple[int, int]]:
        return [(positions[a], positions[b]) for a, b in pairs if a in positions and b in positions]

    grouper = _Grouper(ranked, verdict, located(apart))
    for unit in _units(len(ranked), located(together)):
        grouper.place(unit)
    return [[ranked[member] for member in sorted(group)] for group in grouper.groups]


def _area(picture: Picture) -> int:
    return picture.width * picture.height


def _units(count: int, together: list[tuple[int, int]]) -> list[Group]:
    """The sets of pictures that move as one, in the order of their best members."""
    unit_of = [[position] for position in range(count)]
    for a, b in together:
        small, large = sorted((unit_of[a], unit_of[b]), key=len)
        if small is not large:
            large += small
            for member in small:
                unit_of[member] = large
    return sorted(sorted(unit) for position, unit in enumerate(unit_of) if unit[0] == position)


class _Grouper:
    def __init__(
        self,
        ranked: list[Picture],
        verdict: Callable[[Picture, Picture], Verdict],
        apart: list[tuple[int, int]],
    ) -> None:
        self.groups: list[Group] = []
        self._ranked, self._ask, self._traits = ranked, verdict, Traits(ranked)
        self._verdicts: dict[tuple[int, int], Verdict] = {}
        self._apart: defaultdict[int, set[int]] = defaultdict(set)
        for a, b in apart:
            self._apart[a].add(b)
            self._apart[b].add(a)
        # Each group's leader and the pictures that a person tied to it; a copy of any of them may join.
        self._hosts: list[int] = []
        self._host_groups: list[Group] = []
        self._guests: defaultdict[int, list[int]] = defaultdict(list)

    def place(self, unit: Group) -> None:
        welcoming = self._welcoming_hosts(unit)
        if welcoming and not self._is_ambiguous(welcoming):
            member, host, group = welcoming[0]
            self._guests[host].append(member)
            hosts = [other for other in unit if other != member]
        else:
            # What could be a copy of either of two pictures must not attract the copies of both.
            group, hosts = [], [] if welcoming else unit
            self.groups.append(group)
        group += unit
        self._hosts += hosts
        self._host_groups += [group] * len(hosts)

    def _welcoming_hosts(self, unit: Group) -> list[Welcome]:
        """The largest group first, and then the most alike."""
        barred = set().union(*(self._apart[member] for member in unit))
        hosts = np.array(self._hosts, np.intp)
        found = []
        for member in unit:
            near = np.flatnonzero(self._traits.could_be_same(hosts, np.full_like(hosts, member)))
            for index in near[np.argsort(self._traits.distances(member, hosts[near]), kind="stable")]:
                host, group = self._hosts[index], self._host_groups[index]
                if barred.isdisjoint(group) and self._fits(member, host):
                    found.append(Welcome(member, host, group))
        return sorted(found, key=lambda welcome: -len(welcome.group))

    def _fits(self, newcomer: int, host: int) -> bool:
        witnesses = [host]
        if guests := self._guests[host]:
            witnesses += [guests[0], guests[self._traits.distances(newcomer, np.array(guests)).argmax()]]
        if any(self._verdict(witness, newcomer) is Verdict.DIFFERENT for witness in witnesses):
            return False
        # The largest picture is often an enlarged copy, and a poorer guide than the next.
        return any(self._verdict(witness, newcomer) is Verdict.SAME for witness in witnesses[:2])

    def _is_ambiguous(self, welcoming: list[Welcome]) -> bool:
        """Whether the newcomer is too small or blurred to show which of two pictures it copies."""
        first = welcoming[0]
        area = _area(self._ranked[first.newcomer])
        for rival in welcoming[1:]:
            if rival.group is not first.group:
                verdict = self._verdict(first.host, rival.host)
                outnumbered = len(first.group) >= ESTABLISHED * len(rival.group)
                small = area < MUCH_SMALLER * _area(self._ranked[max(first.host, rival.host)])
                if verdict is Verdict.DIFFERENT or (verdict is Verdict.UNSURE and small and not outnumbered):
                    return True
        return False

    def _verdict(self, a: int, b: int) -> Verdict:
        pair = min(a, b), max(a, b)
        if pair not in self._verdicts:
            proposed = self._traits.could_be_same(np.array([a]), np.array([b]))[0]
            better, worse = self._ranked[pair[0]], self._ranked[pair[1]]
            self._verdicts[pair] = Verdict(self._ask(better, worse)) if proposed else Verdict.DIFFERENT
        return self._verdicts[pair]
