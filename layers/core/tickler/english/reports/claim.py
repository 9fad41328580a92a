"""What one clause of a report says."""

from dataclasses import dataclass, field
from enum import Enum, auto

from tickler.domain.job import Job
from tickler.english.reports.terms import Term
from tickler.english.reports.vocabulary import Kind

Times = dict[Kind, str]


class Sense(Enum):
    DONE = auto()
    NOT_DONE = auto()
    SKIPPED = auto()
    PUT_OFF = auto()


@dataclass
class Thing:
    """A name, or words that stand for one or more: "it", "the other two", "my pills"."""

    kinds: set[Kind] = field(default_factory=set)
    names: list[str] = field(default_factory=list)
    jobs: tuple[Job, ...] = ()
    noun: str = ""
    count: int | None = None

    def add(self, term: Term) -> None:
        shared = tuple(job for job in term.jobs if job in self.jobs)
        self.jobs = shared or (self.jobs if self.names else term.jobs or self.jobs)
        self.kinds.add(term.kind)
        self.names += [term.text] if term.kind is Kind.NAME else []
        self.noun = term.text if term.kind in (Kind.PILL, Kind.PILLS) else self.noun
        self.count = term.number or self.count

    def has(self, *kinds: Kind) -> bool:
        return not self.kinds.isdisjoint(kinds)

    @property
    def is_pronoun(self) -> bool:
        return self.kinds <= {Kind.IT, Kind.THEM}

    @property
    def is_plural(self) -> bool:
        return (self.count or 0) > 1 or self.has(Kind.THEM, Kind.ALL, Kind.PILLS, Kind.ONES)


@dataclass
class Claim:
    """That some things were done, were not, will not be, or will be later."""

    sense: Sense | None = None
    verb: Term | None = None
    things: list[Thing] = field(default_factory=list)
    which: Times = field(default_factory=dict)
    """The due time that is meant, as in "last night's"."""
    when: Times = field(default_factory=dict)
    """When it was done, as in "last night"."""
    meal: str | None = None
    """The part of the day that "with breakfast" suggests."""
    others: set[Kind] = field(default_factory=set)
    """The kinds of its other terms."""
    joint: str = ""
    """What parts it from the clause before. After a remark, a full stop."""
    is_verb_last: bool = False
    is_time_first: bool = False
    has_remark: bool = False
    is_doubtful: bool = False

    @property
    def day(self) -> str | None:
        return self.which.get(Kind.DAY) or self.when.get(Kind.DAY)

    @property
    def is_bare(self) -> bool:
        """Whether it says neither what nor when."""
        return not (self.things or self.which or self.when)

    @property
    def is_timed(self) -> bool:
        return bool(self.when or self.which) or Kind.NOW in self.others

    @property
    def has_pronouns_only(self) -> bool:
        return not self.which and all(thing.is_pronoun for thing in self.things)
