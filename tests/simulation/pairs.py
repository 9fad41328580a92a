"""What people who look after each other decide to say."""

import random
from datetime import time, timedelta
from zoneinfo import ZoneInfo

from tests.simulation.oracle import commands, contact_commands
from tests.simulation.oracle.alerts import Pair
from tests.simulation.oracle.calendar import Weekly
from tests.simulation.oracle.wishes import Person, Reminder, Terms
from tests.simulation.people import FIRST_ZONE, QUIET_HOURS, ZONES, new_word

# They are far enough apart that nobody is asked whether two reminders are the same.
TIMES = [time(hour) for hour in range(0, 24, 4)]
DELAYS = (5, 30, 60)
REMINDERS_EACH = 2
# Any later, and a "done" could be meant for the next time.
LATEST_DONE = timedelta(hours=2)


def population(count):
    """In each pair one is on SMS and one on Telegram. They are numbered down from 999."""
    people = []
    for n in range(999, 999 - 2 * count, -2):
        addresses = f"sms:+14155550{n}", f"telegram:7{n - 1}"
        two = [Person(address, ZoneInfo(FIRST_ZONE)) for address in addresses]
        pair = Pair(dict(zip(two, ("Dan", "Mum"), strict=True)))
        for person in two:
            person.pair = pair
        people += two
    return people


def next_step(person, now):
    """The next thing to be said on the way to a link with its reminders, if it is theirs to say."""
    pair = person.pair
    other = pair.other(person)
    if person.travelled_at is None:
        return commands.Travel(person, now, value=random.choice(ZONES))
    if not person.is_named:
        return contact_commands.GiveName(person, now)
    if not other.is_named or other.waiting_for:
        return None
    if pair.carer is None:
        return contact_commands.Invite(person, now)
    if person is pair.carer:
        has_room = pair.is_linked and not pair.asked and len(other.live()) < REMINDERS_EACH
        return _set_for(other, person, now) if has_room else None
    if pair.code:
        return contact_commands.Join(person, now, value=pair.code)
    if pair.asked:
        answer = contact_commands.Agree if random.random() < 0.8 else contact_commands.Decline
        return answer(person, now, pair.asked[0])
    paused = [each for each in person.live() if each.terms.status == "paused"]
    if unshared := [each for each in person.live() if each not in (*pair.consents, *paused)]:
        return contact_commands.Share(person, now, unshared[0], random.choice(DELAYS))
    return commands.Resume(person, now, paused[0]) if paused and random.random() < 0.2 else None


def next_change(person, now, about=None):
    """`about` is a reminder that has just come, or that a worker has in hand."""
    pair = person.pair
    if not pair.is_linked:
        return None
    if random.random() < 0.12:
        return contact_commands.Remove(person, now)
    if person is pair.carer:
        return commands.QuietHours(person, now, value=random.choice(QUIET_HOURS))
    shared = [each for each in person.live() if each in pair.consents]
    if pair.asked or not shared:
        return None
    reminder = about if about in shared else random.choice(shared)
    options = [contact_commands.StopTelling(person, now, reminder)] * 4
    options.append(commands.Delete(person, now, reminder))
    if reminder.terms.status == "active":
        options += [commands.Pause(person, now, reminder), commands.Skip(person, now, reminder)]
        options.append(commands.Mute(person, now, reminder, 300))
    return random.choice(options)


def answers_to(run):
    """When a reminder that has come is confirmed, if ever, and when something is changed."""
    consent = run.person.pair.consents.get(run.reminder)
    delay = consent.delay if consent else timedelta(hours=1)

    def moment():
        edge = delay + timedelta(seconds=random.uniform(-3, 2))
        late = delay + (LATEST_DONE - delay) * random.random()
        return run.due + random.choice((delay * random.random(), edge, edge, late))

    def confirm(person, now):
        is_meant = now - run.due < LATEST_DONE and run.reminder.terms.done < run.sequence
        is_meant = is_meant and run.reminder.terms.status == "active"
        return contact_commands.Confirm(person, now, run.reminder, run.due) if is_meant else None

    def change(person, now):
        return next_change(person, now, run.reminder)

    chances = (confirm, 0.75), (change, 0.2)
    return [(moment(), choose) for choose, chance in chances if random.random() < chance]


def _set_for(owner, carer, now):
    taken = {clock for each in owner.live() for clock in each.terms.schedule.times}
    times = sorted(random.sample([each for each in TIMES if each not in taken], 3))
    terms = Terms(Weekly("every day", tuple(times)), owner.zone)
    reminder = Reminder(new_word(owner), terms, until_done=False)
    return contact_commands.SetForOther(carer, now, reminder, random.choice(DELAYS))
