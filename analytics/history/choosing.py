"""The engine and the rounds that a reader asked for."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from analytics.comparing.choosing import engine_index
from analytics.history.reading import QueryHistory, load_history
from analytics.history.rounds import Captures, Round, rounds_of
from analytics.labels import StudyLabels
from engines.refusal import Refusal
from judging.models import Engine, Errand, Run
from judging.text import count

USUAL_ROUNDS = 30
MOST_ROUNDS = 200


@dataclass
class Timeline:
    today: StudyLabels
    history: list[QueryHistory]
    engine: Engine
    rounds: list[Round]
    _lists: dict[int, Captures] = field(default_factory=dict)

    @classmethod
    def of(cls, today: StudyLabels, name: str) -> "Timeline":
        """Without a name, the first engine that has more than one round."""
        if not today.engines:
            raise Refusal("This study has no lists yet. Import or capture some first.")
        engines = [today.engines[engine_index(name, today.engines)]] if name else today.engines
        history = load_history(today)
        runs = today.question.study.runs.filter(scope__in=[Run.Scope.MISSING, Run.Scope.FAILED])
        mending = frozenset(runs.values_list("id", flat=True))
        for engine in engines:
            own = [
                (at, kept)
                for at, each in enumerate(history)
                for kept in each.captures
                if kept.engine == engine.id
            ]
            if len(rounds := rounds_of(tuple(own), mending)) > 1:
                return cls(today, history, engine, rounds)
        subject = f"{engines[0].name} does not have" if name else "No engine has"
        raise Refusal(f"{subject} two rounds of lists yet. Capture or import the same queries again later.")

    def lists_of(self, round_: Round) -> Captures:
        """A list that answered another wording is not about today's query."""
        if round_.number not in self._lists:
            queries = self.today.queries
            self._lists[round_.number] = {
                at: kept
                for at, kept in round_.standing.items()
                if not kept.sent or kept.sent == queries[at].text
            }
        return self._lists[round_.number]

    def between(self, first: int | None, last: int | None) -> tuple[list[Round], list[str]]:
        """The rounds to show, and notes on those left out."""
        end = last or len(self.rounds)
        start = first or max(1, end - USUAL_ROUNDS + 1)
        if not start < end <= len(self.rounds):
            raise Refusal(
                f"{self.engine.name} has rounds 1 to {len(self.rounds):,}. Choose a first and a later last."
            )
        if end - start >= MOST_ROUNDS:
            raise Refusal(f"Choose up to {MOST_ROUNDS} rounds at a time.")
        notes = [f"Only the {USUAL_ROUNDS} latest rounds are shown. Choose a first one."] * (
            start > (first or 1)
        )
        rounds = self.rounds[start - 1 : end]
        sizes = {each.number: len(self.lists_of(each)) for each in rounds}
        # One run that was stopped early would otherwise cut every round down to its few queries.
        half = max(sizes.values()) / 2
        thin = [number for number, size in sizes.items() if size < half and number not in (first, last)]
        if thin and len(rounds) - len(thin) > 1:
            rounds = [each for each in rounds if each.number not in thin]
            notes.append(
                f"Left out, with lists for under half of the queries: round {', '.join(map(str, thin))}."
            )
        return rounds, [*notes, *self._changes(rounds)]

    def _changes(self, rounds: list[Round]) -> Iterator[str]:
        reworded = {at for each in rounds for at in each.standing.keys() - self.lists_of(each).keys()}
        if reworded:
            queries = count(len(reworded), "query", "queries")
            yield f"Lists that answered an earlier wording count as missing, for {queries}."
        errands = Errand.objects.filter(engine=self.engine, run__in=[each.run for each in rounds if each.run])
        settings = {
            run: (depth, values) for run, depth, values in errands.values_list("run", "depth", "settings")
        }
        runs = [(each.number, settings[each.run]) for each in rounds if each.run in settings]
        if changed := [str(number) for (_, before), (number, now) in pairwise(runs) if before != now]:
            yield f"The engine’s settings or depth changed at round {', '.join(changed)}."
