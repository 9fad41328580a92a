import pytest

from tests.schedule.moments import NEW_YORK, NOW, table, walls
from tickler.schedule import NoSchedule, ScheduleError, split_request

REQUESTS = """
in 1 minute to stretch                    | stretch                  | 02-10 14:21
to call Mum at 5                          | call Mum                 | 02-10 17:00
tomorrow to call Mum at 5pm               | call Mum                 | 02-11 17:00
every day at 8 that the bins go out       | the bins go out          | 02-11 08:00
about the rent on the 1st                 | the rent                 | 03-01 09:00
at 5 p.m.: Stretch  “NOW”! 🧘             | Stretch  “NOW”! 🧘       | 02-10 17:00
take 2 pills at 8pm                       | take 2 pills             | 02-10 20:00
at 10 to take 2 pills                     | take 2 pills             | 02-10 22:00
at 10 to 5 to leave                       | leave                    | 02-10 16:50
call May at 5pm                           | call May                 | 02-10 17:00
to email April tomorrow                   | email April              | 02-11 09:00
to pick up Eve at 5pm                     | pick up Eve              | 02-10 17:00
buy sun cream tomorrow                    | buy sun cream            | 02-11 09:00
to sit in the sun at 5pm                  | sit in the sun           | 02-10 17:00
in 5 minutes to book the 3pm train        | book the 3pm train       | 02-10 14:25
at 9am to remind me to drink water        | remind me to drink water | 02-11 09:00
to turn the oven on tomorrow              | turn the oven on         | 02-11 09:00
to plan the evening tomorrow              | plan the evening         | 02-11 09:00
to check in in 5 minutes                  | check in                 | 02-10 14:25
to walk for 30 minutes every day at 8am   | walk for 30 minutes      | 02-11 08:00
to send the weekly report on Friday       | send the weekly report   | 02-12 09:00
at 5pm to buy tickets for Friday          | buy tickets for Friday   | 02-10 17:00
about Friday's party tomorrow at 9        | Friday's party           | 02-11 09:00
to buy eggs, and milk (tomorrow at 9), pls | buy eggs, and milk      | 02-11 09:00
tomorrow at 5pm call Mum                  | call Mum                 | 02-11 17:00
to call Jan 5pm                           | call Jan                 | 02-10 17:00
at 5pm 2 pills                            | 2 pills                  | 02-10 17:00
to plan date night on Friday              | plan date night          | 02-12 09:00
to wish Al merry Christmas at 5pm         | wish Al merry Christmas  | 02-10 17:00
to join the daily at 9:30am tomorrow      | join the daily           | 02-11 09:30
to go to the bar Friday at 6pm            | go to the bar            | 02-12 18:00
in an hour to say it is tomorrow          | say it is tomorrow       | 02-10 15:20
tomorrow at 8am to cancel it on Friday    | cancel it on Friday      | 02-11 08:00
friday at 9am that the exam is at 3pm     | the exam is at 3pm       | 02-12 09:00
every weekday at 8:30 last tram           | last tram                | 02-11 08:30
tomorrow at 8am take Sam to school        | take Sam to school       | 02-11 08:00
tomorrow at 9am not to eat                | not to eat               | 02-11 09:00
daily at 8am morning pills                | morning pills            | 02-11 08:00
tomorrow at noon $20 for Lee              | $20 for Lee              | 02-11 12:00
to log my hours every friday at 4pm       | log my hours             | 02-12 16:00
to leave early on friday at 3pm           | leave early              | 02-12 15:00
to take pills at 8am with food            | take pills with food     | 02-11 08:00
tomorrow to call Mum at 5pm about rent    | call Mum about rent      | 02-11 17:00
to go at 8am every day. It's important    | go. It's important       | 02-11 08:00
in 2 minutes to buy a 2x4                 | buy a 2x4                | 02-10 14:22
in 2 minutes to run job0x                 | run job0x                | 02-10 14:22
to take B12 at 8pm                        | take B12                 | 02-10 20:00
to pick up Sam at 3pm from school         | pick up Sam from school  | 02-10 15:00
at 8pm to take 1/2                        | take 1/2                 | 02-10 20:00
to take 1/2 at 8pm                        | take 1/2                 | 02-10 20:00
to call Mum on Mother's Day at 9am        | call Mum                 | 05-09 09:00
to call Mr Daly at 5pm                    | call Mr Daly             | 02-10 17:00
to wish Jo happy birthday at 9am          | wish Jo happy birthday   | 02-11 09:00
to take my night meds every day at 10     | take my night meds       | 02-10 22:00
to wake up tomorrow at 5:30               | wake up                  | 02-11 05:30
to call Mum Sat at 5pm                    | call Mum                 | 02-13 17:00
to take pills sat and sun at 8am          | take pills               | 02-13 08:00
to call Mum Friday re the keys            | call Mum re the keys     | 02-12 09:00
to bring the sat nav at 5pm               | bring the sat nav        | 02-10 17:00
to go to the 3rd floor at 5pm             | go to the 3rd floor      | 02-10 17:00
to clock in 9:00am                        | clock in                 | 02-11 09:00
💊 9pm                                    | 💊                       | 02-10 21:00
"""

DOUBTFUL = """
to pay rent 2 days before the 1st
to stretch every day at 25pm
at 5pm unless it rains
to water the plants at 5pm unless it rains
to book a table for tomorrow at 7pm
to call Mum tomorrow about the party at 5pm
at 5pm to call Mum at 6pm
to call Mum before 5pm
to call Mum at 5 or 6
to call Mum after work tomorrow
to leave 10 minutes before the meeting at 3pm
to stretch for 2 hours every 15 minutes
to stretch every few hours
tomorrow at 9 to call Bob every day
that the meeting is at 3pm
to call Mum sat at 5pm
to call Mum sat at 5pm about the keys
to call Mum wed about the keys at 5pm
to call Mum Friday re the keys at 5pm
to take pills daily without food at 8am
to pay rent the 15th with the card at 9am
to file taxes by April 15
in 1:30 to check the oven
to check the oven in 1:30
at 4pm CT scan
at 8pm to ask if the shop opens on Sunday
tomorrow at 9am to take a pill and at 5pm
at 5pm Narnia time to call Mum
tomorrow at 5pm
at 5pm Narnia time call Mum
at 9am first day of term to pack
at 5pm, no 6pm, to call Jo
to take pills 8-9pm
to pay Jo on payday at 9am
at 7am to pack lunch on swimming days
to call Jo on 15 at 5pm
to always take my pills at 9pm
to take pills with breakfast and dinner daily
to take pills daily with breakfast
to take pills at 8am with food for 5 days
to call Jo tomorrow about 5 ok
every day at 8am on shift eat
to run daily at 8am from payday
to run tomorrow at dusk
"""


@pytest.mark.parametrize(("request_", "text", "expected"), table(REQUESTS))
def test_a_request_splits_into_its_text_and_its_time(request_, text, expected):
    found, reading = split_request(request_, NEW_YORK, NOW)
    assert (found, walls(reading.schedule, 1)) == (text, expected)


@pytest.mark.parametrize("request_", DOUBTFUL.strip().splitlines())
def test_a_doubtful_request_is_refused(request_):
    with pytest.raises(ScheduleError) as refusal:
        split_request(request_, NEW_YORK, NOW)
    assert not isinstance(refusal.value, NoSchedule)


@pytest.mark.parametrize("request_", ["", "to buy milk", "to call May", "to take 2 pills"])
def test_a_request_with_no_time_says_so(request_):
    with pytest.raises(NoSchedule):
        split_request(request_, NEW_YORK, NOW)


def test_a_long_text_is_kept_letter_for_letter():
    text = "Pack 2 shirts,\n  the Café map and sun cream. " * 100 + "Go"
    assert split_request(f"to {text} tomorrow at 5pm", NEW_YORK, NOW)[0] == text


def test_a_time_on_both_sides_of_the_text_is_noted():
    _, reading = split_request("tomorrow about the meeting at 3pm", NEW_YORK, NOW)
    assert reading.notes == ('I took "at 3pm" as part of the time, not of the reminder.',)


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ("monday at 9am weekly report", "weekly"),
        ("to plan next week on friday", "next week on friday"),
        ("to call Jo on Diwali at 9am", "on Diwali"),
        ("tomorrow at 7am early shift", "early shift"),
    ],
)
def test_words_that_could_be_time_or_text_are_noted(request_, words):
    _, reading = split_request(request_, NEW_YORK, NOW)
    assert f'I took "{words}" as part of' in " ".join(reading.notes)


@pytest.mark.parametrize(
    ("request_", "word"),
    [
        ("to take pills daily orally at 8am", "daily"),
        ("to take my nightly pills at 9pm", "nightly"),
        ("to take pills dialy orally at 8am", "dialy"),
        ("at 5pm tomorrow that I need pills each day now", "each day"),
        ("to send the quarterly report at 5pm", "quarterly"),
        ("to take pills BID at 8am", "BID"),
        ("to take amoxicillin q8h orally at 8am", "q8h"),
        ("to bid on the house at 5pm", None),
        ("to take my daily pills every day at 8am", None),
    ],
)
def test_a_one_off_whose_text_speaks_of_repeating_says_that_it_comes_once(request_, word):
    _, reading = split_request(request_, NEW_YORK, NOW)
    note = f'It comes only once: I took "{word}" as part of the reminder.'
    assert reading.notes == ((note,) if word else ())


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("biweekly on a Wednesday to pay", "every other Wednesday at 9:00am"),
        ("to send the weekly report on 3.15 at 5pm", "on Monday 15 March 2027 at 5:00pm"),
        ("to send the quarterly report on 3.15 at 5pm", "on Monday 15 March 2027 at 5:00pm"),
    ],
)
def test_every_adverb_says_how_often_unless_it_describes_a_noun(request_, expected):
    assert split_request(request_, NEW_YORK, NOW)[1].schedule.describe().startswith(expected)


@pytest.mark.parametrize(
    ("request_", "words"),
    [("in 5 to check the oven", "in 5"), ("to read at bedtime", "at bedtime")],
)
def test_a_time_that_cannot_be_read_is_named(request_, words):
    with pytest.raises(NoSchedule, match=f'couldn\'t read "{words}"'):
        split_request(request_, NEW_YORK, NOW)
