"""Judging one whole message by what then reaches the phone, with no model."""

from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.world import ALICE, PREFIX
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop
from tickler.domain.question import Question

RIGHT = "right"
ASKED = "asked needlessly"
REFUSED = "refused"
WRONG_OFFER = "wrong offer"
WRONG_NOTED = "wrong, with a note"
SILENTLY_WRONG = "silently wrong"
VERDICTS = (RIGHT, ASKED, REFUSED, WRONG_OFFER, WRONG_NOTED, SILENTLY_WRONG)

_TIMES_COMPARED = 3
_TIME_FOLLOWED = timedelta(days=20 * 366)
_LATENESS_ALLOWED = timedelta(seconds=10)
_NOTE = "I took"


@dataclass(frozen=True)
class Result:
    verdict: str
    replies: list[str]
    delivered: list


def is_scorable(case):
    if case["kind"] == "query":
        return bool(case.get("reply_words"))
    return case["kind"] in ("ask_time", "chat") or case.get("expect") is not None


def score(case):
    with _prepared(case) as world:
        before = world.jobs() if world.user() else []
        replies = [world.text(case["message"])]
        ask = _open_question(world)
        is_offer = bool(
            ask and '"yes"' in ask.question and case["kind"] not in ("ask_time", "chat")
        )
        if is_offer:
            replies.append(world.text("yes"))
            ask = _open_question(world)
        has_changed = world.jobs() != before
        delivered = _deliveries(world)
    if _is_right(case, replies, ask, delivered, has_changed):
        return Result(RIGHT, replies, delivered)
    if not has_changed:
        return Result(ASKED if ask or is_offer else REFUSED, replies, delivered)
    wrong = WRONG_OFFER if is_offer else WRONG_NOTED if _NOTE in replies[0] else SILENTLY_WRONG
    return Result(wrong, replies, delivered)


def _is_right(case, replies, ask, delivered, has_changed):
    match case["kind"]:
        case "ask_time":
            return not has_changed and ask is not None and ask.blank is not None
        case "chat":
            return not has_changed and ask is None
        case "query":
            return not has_changed and ask is None and _holds(replies, case["reply_words"])
    expected = [datetime.fromisoformat(moment) for moment in case["expect"]]
    return (
        len(delivered) == len(expected)
        and all(
            abs(sent.at - due) <= _LATENESS_ALLOWED
            for sent, due in zip(delivered, expected, strict=True)
        )
        and _holds([sent.text for sent in delivered], case["text_words"])
    )


def _holds(texts, words):
    return all(word.lower() in " ".join(texts).lower() for word in words)


@contextmanager
def _prepared(case):
    """A person who sent what is `given` an hour before the message."""
    now = datetime.fromisoformat(case["now"])
    with TemporaryDirectory() as folder, world_on(Laptop(Path(folder))) as world:
        world.clock.set(now - timedelta(hours=1))
        world.configure(ANTHROPIC_API_KEY="", TICKLER_DAILY_SEGMENTS="10000")
        for message in (f"my timezone is {case['timezone']}", *case.get("given", ())):
            world.text(message)
        assert len(world.jobs()) == len(case.get("given", ())), f"{case['id']}: a job was not set"
        world.run_until(now.isoformat())
        yield world


def _open_question(world):
    questions = world.host.app.store.begin().find(Question, world.user().owner)
    return questions[0].ask if questions else None


def _deliveries(world):
    start = len(world.twilio.sent)

    def arrived():
        return [s for s in world.twilio.sent[start:] if s.to == ALICE and s.text.startswith(PREFIX)]

    end = world.clock.now() + _TIME_FOLLOWED
    world.run_until(end.isoformat(), or_until=lambda: len(arrived()) >= _TIMES_COMPARED)
    return arrived()[:_TIMES_COMPARED]
