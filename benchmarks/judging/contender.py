"""What the measurements need of a product."""

from dataclasses import dataclass
from typing import Protocol

from benchmarks.judging.client import Client, Request
from benchmarks.judging.material import Plan


@dataclass(frozen=True)
class Save:
    """Of a whole grid, ready to send."""

    request: Request
    grid: str
    relevant: int


@dataclass(frozen=True)
class Overview:
    """The page that a researcher keeps open."""

    path: str
    figures: str  # selects the part that shows progress
    live: bool


@dataclass(frozen=True)
class Screen:
    """The page on which a judge works."""

    path: str
    pictures: str
    finishing_key: str


class Study(Protocol):
    researcher: Client
    judges: list[Client]
    overview: Overview
    screen: Screen

    async def claim(self, judge: Client) -> Save | None:
        """Ask for the next grid, and grade it."""

    def deal_all(self) -> dict[Client, list[Save]]:
        """Each judge's whole share of the study, claimed and graded."""

    def stored(self) -> dict[str, int]:
        """How many pictures are relevant in each grid that is stored whole, and once."""


class Contender(Protocol):
    pid: int

    async def new_study(self, plan: Plan) -> Study: ...


class Void(Exception):
    """Something went wrong that would make the figure misleading."""
