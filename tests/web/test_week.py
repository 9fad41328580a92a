"""What the page shows."""

from tests.fakes.anthropic import calls, says
from tests.web.crowd import add_ninety, add_reminders, counted_visit, run_each_once
from tests.web.visitor import act, link_in, visit, week_of
from tickler.domain import intents

MARKUP = '</textarea><script>alert(1)</script>"><img src=x> {{ 7 * 7 }}'


def add_task(world, prompt, schedule):
    act(world, intents.CreateJob(prompt, schedule, "task"))


def shaded(page, kind):
    """For each day, the hours at which each such stretch begins and ends."""

    def hours(rect):
        start, width = (float(rect[name].rstrip("%")) * 0.24 for name in ("x", "width"))
        return round(start), round(start + width)

    return [[hours(r) for r in track.select(f".{kind}")] for track in page.soup.select(".track")]


def test_a_person_with_no_jobs_is_told_so(laptop):
    page = week_of(laptop)

    assert "Nothing is scheduled yet" in page.texts(".empty")[1]
    assert list(page.agenda.values()) == [["Nothing is due."]] * 7


def test_the_timeline_foretells_what_then_happens(laptop):
    add_reminders(laptop, {"tram": "weekdays at 8:30am", "bread": "every Tuesday at 5am"})
    laptop.text("quiet hours 10pm to 6am")
    laptop.text("mute tram until tomorrow at noon")
    laptop.text("skip tram on Thursday")

    page = week_of(laptop)

    assert page.agenda == {
        "Today": ["8:30am tram muted", 'Muted all day: "tram"'],
        "Tue 5": [
            "6:00am bread held from 5:00am",
            "8:30am tram muted",
            'Muted until 12:00pm: "tram"',
        ],
        "Wed 6": ["8:30am tram"],
        "Thu 7": ["8:30am tram skipped"],
        "Fri 8": ["8:30am tram"],
        "Sat 9": ["Nothing is due."],
        "Sun 10": ["Nothing is due."],
    }
    assert shaded(page, "quiet") == [[(0, 6), (22, 24)]] * 7
    assert shaded(page, "muted") == [[(8, 24)], [(0, 12)], [], [], [], [], []]
    laptop.run_until("2027-01-10T23:59")
    assert [text.split()[-1] for text in laptop.deliveries()] == ["bread", "tram", "tram"]


def test_of_many_times_in_quiet_hours_only_the_last_is_shown_as_held(laptop):
    add_reminders(laptop, {"water": "every hour"})
    laptop.text("quiet hours 10pm to 6:30am")

    assert week_of(laptop).agenda["Tue 5"][:3] == [
        "12:00am water 6 times, until 5:00am dropped in quiet hours",
        "6:30am water held from 6:00am",
        "7:00am water 15 times, until 9:00pm",
    ]


def test_a_snoozed_reminder_is_on_the_timeline_and_a_paused_one_is_not(laptop):
    add_reminders(laptop, {"stretch": "in 5 minutes", "tram": "daily at 9am"})
    laptop.text("pause tram")
    laptop.run_until("08:05")
    laptop.text("snooze 2 hours")

    page = week_of(laptop)

    assert page.agenda["Today"] == ["10:05am stretch snoozed"]
    assert page.texts(".badge") == ["Paused"]


def test_times_stay_the_persons_own_when_clocks_go_forward(laptop):
    laptop.jump_to("2027-03-13T00:00")
    add_reminders(laptop, {"pills": "daily at 9am", "night feed": "daily at 2:30am"})

    page = week_of(laptop)

    assert page.agenda["Today"] == page.agenda["Mon 15"] == ["2:30am night feed", "9:00am pills"]
    assert page.agenda["Sun 14"] == [
        "Clocks go forward on this day.",
        "3:00am EDT night feed",
        "9:00am EDT pills",
    ]
    assert {track.select("circle")[0]["cx"] for track in page.soup.select(".track")} == {"37.50%"}


def test_the_day_that_clocks_go_back_has_twenty_five_hours(laptop):
    laptop.jump_to("2027-11-06T12:00")
    add_reminders(laptop, {"blink": "* * * * *"})

    assert week_of(laptop).agenda["Sun 7"] == [
        "Clocks go back on this day.",
        "12:00am EDT blink 1,500 times, until 11:59pm EST",
    ]


def test_today_is_the_persons_day_and_not_the_servers(laptop):
    laptop.text("timezone Auckland")
    add_reminders(laptop, {"pills": "daily at 9am"})

    agenda = week_of(laptop).agenda

    assert list(agenda)[:2] == ["Today", "Wed 6"]
    assert agenda["Today"] == ["9:00am pills"]


def test_a_job_shows_its_schedule_outcomes_and_learnings_and_the_month_its_spend(laptop):
    add_task(laptop, "Write a haiku", "daily at 9am")
    learning = calls("update_learnings", text="No frogs.").using(output_tokens=4000)
    laptop.model.script(learning, says("Snow on the wire."))
    laptop.run_until("09:00")
    laptop.text("mute haiku for 25 hours")
    laptop.run_until("2027-01-05T11:00")

    page = week_of(laptop)

    assert page.texts(".job summary .soft") == ["Every day at 9:00am"]
    assert page.texts(".runs li") == [
        "Today at 9:00am: skipped because it was muted",
        "Yesterday at 9:00am: sent",
    ]
    assert [mark["class"][1] for mark in page.soup.select(".strip i")] == ["arrived", "skipped"]
    assert page.texts(".words") == ["No frogs."]
    spent = laptop.host.app.ledger.this_month(laptop.user().owner) / 1e6
    assert spent > 0.01 and f"${spent:.2f}" in page.click("Settings").texts(".figure")
    assert page.press("Clear learnings").texts(".words") == []


def test_what_a_person_or_a_model_wrote_stays_text_everywhere(laptop):
    add_task(laptop, MARKUP, "daily at 9am")
    laptop.model.script(calls("update_learnings", text=MARKUP), says("Fine."))
    laptop.run_until("09:00")

    week = week_of(laptop)
    editor = week.click("Edit")
    shown = [week.press("Mute", until=MARKUP), week.press("Mute"), editor]
    shown += [editor.press("Preview", schedule=MARKUP), visit(laptop, f"{week.url}?edit=<img>")]

    assert week.texts(".name") == [MARKUP] and MARKUP in week.texts(".words")
    assert editor.soup.select_one("textarea").text == MARKUP
    assert not any(page.soup.select("script, img") for page in [week, *shown])


def test_ninety_jobs_take_few_reads_and_few_lines_however_long_their_history(laptop):
    add_ninety(laptop)
    laptop.run_until("08:30")
    run_each_once(laptop)
    link = link_in(act(laptop, intents.SendWeekLink()).text)

    page, table = counted_visit(laptop, link)

    histories = 20 + sum(job.last_run_at is not None for job in laptop.jobs())
    assert table.requests <= 6 + histories < 35
    assert table.items <= 90 + 20 * 10 + 5
    assert "12:00am Blink 1,440 times, until 11:59pm" in page.agenda["Tue 5"]
    assert max(map(len, page.agenda.values())) <= 90
    assert len(page.html) < 250_000


def test_every_job_is_on_one_sheet_and_the_timeline_leads_to_it(laptop):
    prompts = [f"job {n:02}" for n in range(41)]
    add_reminders(laptop, dict.fromkeys(reversed(prompts), "tomorrow at 9am"))

    page = week_of(laptop)

    assert [name for number in "123" for name in page.click(number).texts(".name")] == prompts
    assert page.click("job 33").texts(".job[open] .name") == ["job 33"]


def test_jobs_with_too_many_times_to_draw_are_named_and_hide_no_other(laptop):
    add_reminders(laptop, {f"blink {n}": "every minute" for n in range(10)})
    add_reminders(laptop, {"water": "every hour", "pills": "daily at 9am"})

    page = week_of(laptop)

    assert page.agenda["Sun 10"] == ["12:00am water 24 times, until 11:00pm", "9:00am pills"]
    [note] = page.texts(".week + p")
    assert "too often to draw" in note and "blink" in note and "water" not in note
