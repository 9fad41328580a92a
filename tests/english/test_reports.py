"""Saying what was taken, missed or put off. The week begins on Monday 4 January 2027.

Lisinopril is due at 8:30am, metformin at 8:30am and 6pm, and prednisone at 9am.
"""

import json
import random

import pytest

from tests.e2e.test_record import log

MORNING = "Tue 08:30 lisinopril", "Tue 08:30 metformin"
LISINOPRIL, METFORMIN = MORNING
PREDNISONE, EVENING, LAST_NIGHT = (
    "Tue 09:00 prednisone",
    "Tue 18:00 metformin",
    "Mon 18:00 metformin",
)
YESTERDAY = "Mon 08:30 lisinopril", "Mon 08:30 metformin", "Mon 09:00 prednisone"
WORDS = """
    took had done didnt take missed not except skipping only both all it them the other two my
    pills pred metformin lisinopril last nights yesterday this morning at 8 9:15 and but , . too
    no i now early remind me again in 20 same monday with dinner
"""


@pytest.fixture
def on_tuesday(phone):
    """Sends texts at a time on Tuesday, when nothing has been answered yet."""
    phone.text("remind me daily at 8:30am to take lisinopril")
    phone.text("remind me daily at 8:30am and 6pm to take metformin")
    phone.text("remind me at 9am prednisone 30mg for 3 days then 20mg for 3 days")

    def send(time, *texts):
        phone.run_until(f"2027-01-05T{time}")
        return [phone.text(text) for text in texts][-1]

    return send


def rows(world):
    def label(row):
        day = {"04": "Mon", "05": "Tue"}[row["dueAt"][8:10]]
        return f"{day} {row['dueAt'][11:16]} {row['text'].removeprefix('take ').split(':')[0]}"

    return {label(row): row for row in json.loads(log(world, "--json"))}


def done(world):
    """Each dose that is done, with its clock time if that is known."""
    return {dose: row["doneAt"][11:16] for dose, row in rows(world).items() if row["doneAt"]}


def missed(world):
    return {dose for dose, row in rows(world).items() if "said not done" in (row["note"] or "")}


@pytest.mark.parametrize(
    ("time", "texts", "doses"),
    [
        ("08:40", ["yep both down, running for the bus"], MORNING),
        ("08:40", ["bp pill and sugar pill ✅"], MORNING),
        ("08:40", ["took my morning pills"], MORNING),
        ("08:40", ["took all 3"], MORNING),
        ("08:40", ["took all 3", "yes"], (*MORNING, PREDNISONE)),
        ("08:40", ["took lisinopril", "metformin too"], MORNING),
        ("08:40", ["took lisinopril", "only just took the metformin"], MORNING),
        ("18:10", ["Took the pred. No need to remind me tonight."], [PREDNISONE]),
        ("08:40", ["took metformin 500"], [METFORMIN]),
        ("09:10", ["all taken"], (*MORNING, PREDNISONE)),
        ("09:10", ["pred done", "and the other two"], (*MORNING, PREDNISONE)),
        ("09:10", ["took the steroid"], [PREDNISONE]),
        ("09:10", ["took the 30"], [PREDNISONE]),
        ("09:10", ["took the 8:30 ones"], MORNING),
        ("18:10", ["tookit thx"], [EVENING]),
        ("17:15", ["took tonights early, heading out"], [EVENING]),
    ],
)
def test_what_they_have_just_taken_is_marked(phone, on_tuesday, time, texts, doses):
    on_tuesday(time, *texts)

    assert done(phone) == dict.fromkeys(doses, time)


@pytest.mark.parametrize(
    ("time", "texts", "doses"),
    [
        (
            "08:40",
            ["took last nights metformin and both this morning"],
            dict.fromkeys((LAST_NIGHT, *MORNING), ""),
        ),
        (
            "20:00",
            ["monday morning i took lisinopril metformin and prednisone at 9:10"],
            dict.fromkeys(YESTERDAY, "09:10"),
        ),
        (
            "20:00",
            ["i took all three this morning at 9"],
            dict.fromkeys((*MORNING, PREDNISONE), "09:00"),
        ),
        (
            "20:00",
            ["took metformin yesterday at 8:15am and 6pm"],
            {YESTERDAY[1]: "08:15", LAST_NIGHT: "18:00"},
        ),
        ("20:00", ["took everything yesterday"], dict.fromkeys((*YESTERDAY, LAST_NIGHT), "")),
        ("20:00", ["took the pred both days"], {YESTERDAY[2]: "", PREDNISONE: ""}),
        (
            "20:00",
            ["took metformin yesterday at 8:45am", "and the lisinopril"],
            dict.fromkeys(YESTERDAY[:2], "08:45"),
        ),
        (
            "08:40",
            ["had the lisinopril at 7 and the metformin at 8 with breakfast"],
            {LISINOPRIL: "07:00", METFORMIN: "08:00"},
        ),
        (
            "20:00",
            ["took both metformin doses yesterday, the night one at 9pm"],
            {YESTERDAY[1]: "", LAST_NIGHT: "21:00"},
        ),
        (
            "08:45",
            ["took the metformin at 8:35, and took the lisinopril at the same time"],
            dict.fromkeys(MORNING, "08:35"),
        ),
        ("18:10", ["had it with the Sunday gravy"], {EVENING: "18:10"}),
        ("20:00", ["took the met forman at 6:30", "yes"], {EVENING: "18:30"}),
        ("07:50", ["took lisinopril and metformin at 7:30"], dict.fromkeys(MORNING, "07:30")),
        (
            "09:10",
            ["lisinopril 8:05, pred 9:02", "yes"],
            {LISINOPRIL: "08:05", PREDNISONE: "09:02"},
        ),
    ],
)
def test_each_dose_gets_its_own_day_and_time(phone, on_tuesday, time, texts, doses):
    on_tuesday(time, *texts)

    assert done(phone) == doses


@pytest.mark.parametrize(
    ("time", "texts", "taken", "not_taken"),
    [
        (
            "08:40",
            ["took the lisinopril but not the metformin, fasting"],
            [LISINOPRIL],
            [METFORMIN],
        ),
        ("08:40", ["took both", "wait i only took the metformin"], [METFORMIN], [LISINOPRIL]),
        ("08:40", ["missed last nights but took both today"], MORNING, [LAST_NIGHT]),
        ("08:40", ["im out of lisinopril", "done"], [METFORMIN], [LISINOPRIL]),
        ("08:40", ["didnt take the lisinopril", "took lisinopril"], [LISINOPRIL], []),
        ("08:40", ["didnt take the lisinopril", "undo"], [], []),
        ("20:00", ["had the pred monday but missed it today"], [YESTERDAY[2]], [PREDNISONE]),
        ("09:10", ["all except the prednisone"], MORNING, [PREDNISONE]),
        ("18:10", ["skipping tonight, stomach is off"], [], [EVENING]),
        ("18:10", ["skip tonights metformin"], [], [EVENING]),
    ],
)
def test_a_miss_is_on_record_as_their_word(phone, on_tuesday, time, texts, taken, not_taken):
    on_tuesday(time, *texts)

    assert (set(done(phone)), missed(phone)) == (set(taken), set(not_taken))
    assert all(rows(phone)[dose]["state"] == "not confirmed" for dose in not_taken)


@pytest.mark.parametrize(
    "words",
    [
        *("I can't remember if I took them", "my husband took his already", "about to take them"),
        *("took my blood pressure, 134/82", "took the dog out", "did i take both"),
        *("the metformin refill is done", "took them back to the pharmacy", "took both ❌"),
        *("took both, no I didn't", "almost took both", "took both but threw up"),
        *("missed last nights bus", "skipping tonights class"),
        *("got it", "got them thanks"),
        *("i dreamt i took them", "does it show i took both", "got them out of the bottle"),
        *("it didn't taste nice", "haven't missed one yet", "will take both at 9 tomorrow"),
    ],
)
def test_what_only_looks_like_a_report_changes_no_record(phone, on_tuesday, words):
    on_tuesday("08:40", words)

    assert (done(phone), missed(phone)) == ({}, set())


def test_a_doubtful_report_is_asked_about_by_what_it_would_record(phone, on_tuesday):
    words = "just found last nights metformin on the table so i never took it"
    on_tuesday("08:40", "took last nights metformin", "took both")

    question = phone.text(words)
    assert question.endswith('\n- Not done: "take metformin", due yesterday at 6:00pm.')
    assert missed(phone) == set()

    phone.text("yes")
    assert (set(done(phone)), missed(phone)) == (set(MORNING), {LAST_NIGHT})


@pytest.mark.parametrize(("reply", "is_told"), [([], True), (["took the lisinopril"], False)])
def test_they_hear_that_an_unanswered_question_recorded_nothing(on_tuesday, reply, is_told):
    on_tuesday("08:40", "done", *reply)

    assert ("had no answer, so that is not recorded" in on_tuesday("12:00", "today")) == is_told


def test_an_unknown_name_may_be_the_dose_that_has_just_come(phone, on_tuesday):
    assert on_tuesday("18:10", "took glucophage").startswith('Do you mean "take metformin"')
    assert done(phone) == {}

    phone.text("yes")
    assert done(phone) == {EVENING: "18:10"}


def test_a_time_that_is_given_afterwards_is_no_second_dose(phone, on_tuesday):
    on_tuesday("14:00", "took the lisinopril", "took the lisinopril at 8:45")

    assert done(phone) == {LISINOPRIL: "08:45"}


@pytest.mark.parametrize(
    ("words", "done_at"), [("took last nites gaba", ""), ("took gaba mon night, like 4am", "04:00")]
)
def test_the_small_hours_belong_to_the_night_before(phone, words, done_at):
    phone.text("remind me daily at 2:30am to take gabapentin")
    phone.run_until("02:31")
    assert "until today at 3:30am" in phone.text("not home yet, remind me again at 3:30")
    phone.run_until("11:00")

    phone.text(words)

    assert done(phone) == {"Tue 02:30 gabapentin": done_at}


@pytest.mark.parametrize("days", ["this weekend", "saturday and sunday"])
def test_on_monday_the_weekend_is_the_one_that_has_gone(phone, days):
    phone.text("remind me daily at 9am to take iron")
    phone.run_until("2027-01-10T09:05")
    phone.text("didnt take it")
    phone.run_until("2027-01-11T08:00")

    assert "0 of 2 confirmed; said to be not done: yesterday" in phone.text(
        f"what did i miss {days}"
    )


@pytest.mark.parametrize(
    ("second", "answer"),
    [
        ("Did I miss anything yesterday?", "Due yesterday at 8:30am: not confirmed"),
        ("Which medicines have I taken today?", '6:00pm "take metformin": done at 6:10pm'),
        ("Also can you make the lisinopril 9 am going forward?", "every day at 9:00am"),
        ("Is it ok with wine?", 'I did not understand "Is it ok with wine?"'),
        ("By the way I took the lisinopril yesterday at 1 pm.", "Done yesterday at 1:00pm"),
    ],
)
def test_a_second_sentence_is_neither_dropped_nor_drops_the_first(
    phone, on_tuesday, second, answer
):
    assert answer in on_tuesday("18:10", f"Taken. {second}")
    assert done(phone)[EVENING] == "18:10"


@pytest.mark.parametrize(
    ("words", "doses"),
    [
        ("No, not yesterday. Today I took the lisinopril at 8", {LISINOPRIL: "08:00"}),
        (
            "Both are done, lisinopril at 8:05 and metformin now",
            {LISINOPRIL: "08:05", METFORMIN: "08:40"},
        ),
    ],
)
def test_one_clause_does_not_unsettle_other_doses(phone, on_tuesday, words, doses):
    on_tuesday("08:40", "took everything yesterday", words, "yes")

    assert done(phone) == dict.fromkeys((*YESTERDAY, LAST_NIGHT), "") | doses


def test_any_jumble_of_a_reports_words_is_answered(phone, on_tuesday):
    chance = random.Random(4)
    on_tuesday("09:10", "took both")

    for _ in range(60):
        text = " ".join(chance.choices(WORDS.split(), k=chance.randint(2, 9)))
        assert "something went wrong" not in (phone.text(text) or ""), text
        phone.clock.advance(minutes=1)


@pytest.mark.parametrize(
    ("time", "words"),
    [
        (
            "12:00",
            "We are out. Remind me about the metformin at 9 PM instead of 6, for tonight only?",
        ),
        ("18:10", "I ate late, so I will take the metformin tonight instead. Remind me at 9 PM."),
    ],
)
def test_a_dose_at_another_time_instead_is_no_second_reminder(phone, on_tuesday, time, words):
    on_tuesday(time, words, "yes")
    phone.run_until("21:05")

    assert phone.arrivals()[-1].startswith("Tue 5 21:00")
    assert len(phone.jobs()) == 3


def test_what_they_had_told_me_is_not_told_again(phone, on_tuesday):
    words = "I told you last night that I had taken the metformin. Please mark it as missed."
    on_tuesday("08:40", "took last nights metformin", words, "yes")

    assert (done(phone), missed(phone)) == ({}, {LAST_NIGHT})


def test_they_can_ask_when_a_course_ends(on_tuesday):
    assert "20mg Thu 7 Jan to Sat 9 Jan" in on_tuesday("12:00", "When does my prednisone end?")


def test_a_time_long_before_the_last_dose_is_not_put_on_it(phone, on_tuesday):
    question = on_tuesday("09:05", "took the pred", "yes i did take it, at 6:30pm")

    assert question.startswith('Is "take metformin", due yesterday at 6:00pm, done?')
    assert done(phone) == {PREDNISONE: "09:05"}


def test_half_of_one_reminder_cannot_be_recorded(phone):
    phone.text("remind me daily at 9am to take lisinopril and allegra")
    phone.run_until("09:05")

    assert "is one reminder" in phone.text("took lisinopril, no allegra today")
    assert (done(phone), missed(phone)) == ({}, set())


def test_a_medicine_after_an_introduction_is_not_dropped(phone):
    reply = phone.text("My name is Ro. I take metformin 500 mg every day at 8:30am.")

    assert "Ro" in reply and 'Shall I set "take metformin 500 mg"' in reply


@pytest.mark.parametrize("read_at", ["07:55", "09:00"])
def test_an_early_dose_keeps_both_when_it_was_had_and_when_that_was_said(
    phone, on_tuesday, read_at
):
    on_tuesday("07:50", "took the lisinopril at 7:30")
    phone.run_until(read_at)

    row = rows(phone)[LISINOPRIL]
    assert (row["doneAt"][11:16], row["saidAt"][11:16]) == ("07:30", "07:50")


def test_a_receipt_names_the_doses_that_it_leaves_open(on_tuesday):
    receipt = on_tuesday("09:10", "took the pred and the metformin")

    assert receipt.endswith('Not confirmed yet: "take lisinopril".')


def test_a_count_that_fits_nothing_is_asked_about(phone, on_tuesday):
    assert on_tuesday("09:10", "took both").startswith("Which one is done?")
    assert done(phone) == {}


def test_not_having_had_the_next_leaves_the_last_done(phone, on_tuesday):
    on_tuesday("08:40", "took metformin")

    assert "not due until today at 6:00pm" in on_tuesday("17:00", "havent taken my metformin yet")
    assert done(phone) == {METFORMIN: "08:40"}


def test_my_pills_are_not_the_errands_that_came_with_them(phone, on_tuesday):
    phone.text("remind me tomorrow at 8:30am to take the bins out")
    phone.text("remind me tomorrow at 8:30am to order metformin")

    on_tuesday("08:40", "took all my pills")

    assert set(done(phone)) == set(MORNING)


@pytest.mark.parametrize(
    ("texts", "again"),
    [
        (["give me 20 min i need to eat first"], ["take lisinopril", "take metformin"]),
        (["Driving. Text me again at 9"], ["take lisinopril", "take metformin"]),
        (["took the lisinopril. remind me about the metformin in 20"], ["take metformin"]),
        (["I am out, can you remind me at 9 instead?"], ["take lisinopril", "take metformin"]),
        (
            ["Took the lisinopril. I will take the metformin after breakfast, remind me at 9."],
            ["take metformin"],
        ),
        (["not home yet, give me 20 min"], ["take lisinopril", "take metformin"]),
        (
            ["at the game, I'll take them when I get home around 9"],
            ["take lisinopril", "take metformin"],
        ),
        (
            ["I left the pills at home. I will take them when I get back. Remind me at 9."],
            ["take lisinopril", "take metformin"],
        ),
        (["took the lisinopril", "snooze 20"], ["take metformin"]),
    ],
)
def test_what_is_put_off_comes_again(phone, on_tuesday, texts, again):
    on_tuesday("08:40", *texts)
    before = len(phone.deliveries())
    phone.run_until("09:05")

    assert sorted(each for each in phone.deliveries()[before:] if "take" in each) == again
    assert len(phone.jobs()) == 3


@pytest.mark.parametrize("words", ["move tonights metformin to 9pm", "move metformin to 9 tonight"])
def test_a_dose_that_has_come_can_be_moved_until_it_is_done(phone, on_tuesday, words):
    assert "from today at 6:00pm to today at 9:00pm" in on_tuesday("18:10", words)

    on_tuesday("21:05", "done")

    assert done(phone) == {EVENING: "21:05"}
    assert phone.text("move metformin to 11 tonight").startswith("Nothing was moved. Already done")


@pytest.mark.parametrize(
    ("texts", "times"),
    [
        (["from now on make my evening metformin 7pm"], ["Tue 5 19:00", "Wed 6 19:00"]),
        (["tomorrow only can you do the 6pm metformin at 7"], ["Tue 5 18:00", "Wed 6 19:00"]),
        (["out tonight, send the 6pm one at 7 instead", "yes"], ["Tue 5 19:00", "Wed 6 18:00"]),
    ],
)
def test_how_long_a_change_is_for_may_be_said_first(phone, on_tuesday, texts, times):
    on_tuesday("12:00", *texts)
    phone.run_until("2027-01-06T23:00")

    assert [each[:11] for each in phone.arrivals() if each[6:8] in ("18", "19")][1:] == times


@pytest.mark.parametrize(
    "texts",
    [
        ["dr put me on prednisone at 9am. 40mg for 1 day then 30 for 3 days then 20 for 3", "yes"],
        ["theres 3. pred at 9am 40mg for 1 day then 30 for 3 days", "no just call it prednisone"],
    ],
)
def test_how_they_came_by_a_medicine_is_not_its_name(phone, texts):
    for text in texts:
        phone.text(text)
    phone.run_until("09:01")

    assert phone.deliveries()[0].startswith("prednisone: 40mg")
