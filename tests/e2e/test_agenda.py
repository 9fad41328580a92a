"""The agenda says what the engine then sends, whatever has been set up."""

import random
from datetime import timedelta

import pytest

from tests.world import ALICE, PREFIX
from tickler.domain.address import Address
from tickler.domain.agenda import agenda_until

# Each has a word of its own, by which its messages are known.
REQUESTS = {
    "aspirin": "remind me daily at 11pm to take aspirin",
    "iron": "remind me daily at 9am and 10:30pm to take iron until I say done",
    "stretch": "remind me every 5 hours to stretch",
    "dentist": "dentist Monday 6:30am, remind me the day before and 2 hours before",
    "pred": "remind me at 2:30am to take pred 40mg for 2 days then 30mg for 2 days",
    "shift": "remind me at 6am to leave for my shift, 2 days on 1 day off starting today",
    "fern": "remind me to water the fern 2 days after I last did",
    "oven": "remind me tomorrow at 1am to check the oven",
}
CHANGES = (
    *("quiet hours 10pm to 7am", "quiet hours off", "skip the next {}", "snooze {} for 3 hours"),
    *("mute {} until tomorrow", "done {}", "move the next {} an hour later", "urgent {}"),
    *("I'm in Tokyo until Monday", "I'll be in London from Sunday to Tuesday", "pause {}"),
)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_what_the_agenda_shows_is_what_is_then_sent(phone, seed):
    chance = random.Random(seed)
    phone.jump_to("2027-03-12T08:00")  # New York's clocks go forward on Sunday.
    words = chance.sample(sorted(REQUESTS), 4)
    for word in words:
        phone.text(REQUESTS[word])
    for change in chance.sample(CHANGES, 6):
        phone.run_until((phone.clock.now() + timedelta(minutes=chance.randrange(300))).isoformat())
        phone.text(change.format(chance.choice(words)))
    view, start = phone.host.app.runner.view(Address.parse(ALICE)), len(phone.twilio.sent)
    end = phone.clock.now() + timedelta(days=4, seconds=1)
    foreseen = [
        (each.at, word)
        for job in view.jobs()
        for word in words
        if word in job.prompt
        for each in agenda_until(view, job, end)
    ]

    phone.run_until(end.isoformat())

    texts = [(each.at, each.text.removeprefix(PREFIX)) for each in phone.twilio.sent[start:]]
    reminders = [(at, text) for at, text in texts if not text.startswith(("You are", "Your trip"))]
    sent = [(at, word) for at, text in reminders for word in words if word in text]
    assert sorted(sent) == sorted(foreseen)
    assert sent
