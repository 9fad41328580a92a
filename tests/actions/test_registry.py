"""Nothing can be asked for that has no meaning, and nothing can happen that has no words."""

from datetime import UTC, datetime
from typing import get_args

import pytest

import tickler.actions.runner  # noqa: F401
from tickler.actions.registry import ACTIONS, Result, action
from tickler.domain import intents
from tickler.domain.reason import Reason, ReasonCode
from tickler.wording.reasons import say_reason


def test_every_intent_has_an_action():
    assert set(intents.Intent.__subclasses__()) == set(ACTIONS)


def test_an_intent_cannot_be_given_a_second_action():
    def pause_differently(ctx, intent: intents.PauseJobs):
        return Result()

    with pytest.raises(TypeError, match="PauseJobs already has an action"):
        action(pause_differently)


def test_every_reason_has_words_of_its_own():
    at, codes = datetime(2027, 1, 4, tzinfo=UTC), get_args(ReasonCode)

    said = {say_reason(Reason(code=code, at=at, channel="sms"), UTC) for code in codes}

    assert len(said) == len(codes)
    assert not any("{" in sentence or "None" in sentence for sentence in said)
