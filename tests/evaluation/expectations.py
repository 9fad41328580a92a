"""What a conversation should leave stored. Whatever a case does not mention must not change."""

import re
from dataclasses import dataclass, field
from itertools import islice

from tests.world import NEW_YORK

_TIMES_COMPARED = 8
_SETTINGS = ("name", "timezone", "place", "units", "prefix", "notes")


@dataclass(frozen=True)
class Like:
    """Equal to any text, or list of texts, that holds these words. `a|b` is either word."""

    words: str

    def __eq__(self, text):
        return all(re.search(word, str(text or ""), re.I) for word in self.words.split())


class Next:
    """Equal to a list of deliveries that starts with these. A last `None` says that no more come.

    Each is a New York time in 2027, such as `01-04 17:00`.
    """

    def __init__(self, *times):
        self._times = list(times)

    def __eq__(self, times):
        return [*times, None][: len(self._times)] == self._times

    def __repr__(self):
        return repr(self._times)


class Until(str):
    """A step in which time passes, up to this time in New York."""


class WithPhoto(str):
    """A message that comes with a photo."""


@dataclass(frozen=True)
class Case:
    says: tuple[str, ...]
    reference: tuple
    """The turns of a model that passes. They are only for testing the harness."""
    new: tuple[dict, ...] = ()
    changed: dict[str, dict] = field(default_factory=dict)
    """By a word of the existing job's text."""
    person: dict = field(default_factory=dict)
    before: tuple[str, ...] = ()
    """Commands and waits that lead up to it."""
    tells: str = ""
    """What the last reply must get across."""

    @property
    def needs_a_change(self):
        return bool(self.new or self.changed or self.person)


@dataclass(frozen=True)
class State:
    jobs: dict[str, dict]
    person: dict

    @classmethod
    def of(cls, world):
        user = world.user()
        hours = user.quiet_hours
        person = {name: getattr(user, name) for name in _SETTINGS} | {
            "quiet_hours": hours and f"{hours.start:%H:%M}-{hours.end:%H:%M}",
            "asked_to_erase": bool(user.confirmation and user.confirmation.about == "erase"),
        }
        return cls({job.id: _facts(job) for job in world.jobs()}, person)


def faults(case, before, after):
    """Each way in which `after` is not what the case expects."""
    found = _differences("the person", before.person | case.person, after.person)
    texts = " ".join(was["prompt"] for was in before.jobs.values())
    found += [f"no job had the word {word!r}" for word in case.changed if word not in texts]
    for job_id, was in before.jobs.items():
        change = next((v for word, v in case.changed.items() if word in was["prompt"]), {})
        found += _differences(repr(was["prompt"]), was | change, after.jobs[job_id])
    made = [
        facts
        for job_id, facts in after.jobs.items()
        if job_id not in before.jobs and facts["status"] != "deleted"
    ]
    for wanted in case.new:
        nearest = min(made, key=lambda facts: len(_differences("", wanted, facts)), default=None)
        if nearest is None:
            found.append(f"no job was made for {wanted['prompt'].words!r}")
        else:
            made.remove(nearest)
            found += _differences(repr(nearest["prompt"]), wanted, nearest)
    return found + [f"{facts['prompt']!r} should not have been made" for facts in made]


def _differences(what, wanted, actual):
    return [
        f"{what}: {name} is {actual[name]!r}, not {value!r}"
        for name, value in wanted.items()
        if value != actual[name]
    ]


def _facts(job):
    return {
        "prompt": job.prompt,
        "kind": "watch" if job.watch else job.kind,
        "status": job.status.value,
        "urgent": job.urgent,
        "until_done": job.until_done is not None,
        "next": [_label(due) for due in islice(_deliveries(job), _TIMES_COMPARED)],
    }


def _deliveries(job):
    due = job.next_delivery()
    while due:
        yield due
        due = job.model_copy(update={"next_run_at": job.schedule.next_after(due)}).next_delivery()


def _label(due):
    return f"{due.astimezone(NEW_YORK):%m-%d %H:%M}"
