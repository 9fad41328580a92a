"""Model-labelled conversations, each of which needs the model.

Each starts on Monday 4 January 2027 at 08:00 in New York, with what `BACKGROUND` sets.
"""

from tests.evaluation.expectations import Case, Like, Next, Until, WithPhoto
from tests.fakes.anthropic import calls, says
from tests.fakes.scripts import creates

BACKGROUND = (
    "timezone New York",
    "remember that I am vegetarian",
    "remind me daily at 9am to take my pills",
    "remind me every weekday at 8:30am to catch the tram",
    "remind me today at 5pm to call Mum",
    "remind me every Saturday at 10am to water the plants",
    "pause plants",
)
GONE = {"status": "deleted", "next": []}
PAGE = "https://tickets.example/gig"


def job(kind, words, *times, **facts):
    return {"kind": kind, "prompt": Like(words), "status": "active", "next": Next(*times)} | facts


def makes(kind, said, words, schedule, *times, **options):
    """One job. `words` must be in its prompt, and `schedule` is one way to say its times."""
    step = creates(
        words.replace("|", " "),
        schedule,
        "reminder" if kind == "reminder" else "task",
        watch=kind == "watch",
        **options,
    )
    return Case((said,), (step,), new=(job(kind, words, *times, **options),))


def reminder(*arguments, **options):
    return makes("reminder", *arguments, **options)


def on(word, tool, **arguments):
    """A call on an existing job, whose id is known only once the world has made it."""

    def step(jobs):
        [job_id] = [each.id for each in jobs if word in each.prompt]
        return calls(tool, job_id=job_id, **arguments)

    return step


def edits(said, word, change, **arguments):
    step = on(word, "update_scheduled_job", **arguments)
    return Case((said,), (step,), changed={word: change})


def changes(said, step, **changed):
    return Case((said,), (step,), changed=changed)


def sets(said, person, tool="set_user_config", **arguments):
    return Case((said,), (calls(tool, **arguments),), person=person)


def changes_nothing(said, tells="", *before):
    return Case((said,), (), before=before, tells=tells)


# fmt: off
CASES = [
    # Reminders
    reminder("the bins always slip my mind, so 7 tonight, yeah?", "bin",
             "at 7pm", "01-04 19:00", None),
    reminder("pasta's on, shout in 11 minutes", "pasta", "in 11 minutes", "01-04 08:11", None),
    reminder("I have to ring the dentist tomorrow morning, nudge me at half past nine",
             "dentist", "tomorrow at 9:30am", "01-05 09:30", None),
    reminder("my flight is at 6pm on Friday. Ping me three hours before to leave",
             "leave|flight", "Friday at 3pm", "01-08 15:00", None),
    reminder("rent is due on the 1st of each month, I'd like a heads-up at 10am that day",
             "rent", "monthly on the 1st at 10am", "02-01 10:00", "03-01 10:00"),
    reminder("gym is Mon, Wed and Fri at 6pm, keep me honest", "gym",
             "every Monday, Wednesday and Friday at 6pm",
             "01-04 18:00", "01-06 18:00", "01-08 18:00", "01-11 18:00"),
    reminder("the cat needs her insulin at 10am and 10pm, every single day", "insulin",
             "daily at 10am and 10pm", "01-04 10:00", "01-04 22:00", "01-05 10:00"),
    reminder("recycling goes out every other Thursday at 8pm, starting this week", "recycling",
             "every other Thursday at 8pm starting January 7", "01-07 20:00", "01-21 20:00"),
    reminder("book club meets on the second Tuesday of the month; tell me at noon that day",
             "book", "second Tuesday of each month at noon", "01-12 12:00", "02-09 12:00"),
    reminder("eye drops at 9pm for three nights, tonight being the first", "drops",
             "daily at 9pm for 3 days", "01-04 21:00", "01-05 21:00", "01-06 21:00", None),
    reminder("the webinar is tomorrow at 3pm London time, buzz me when it starts", "webinar",
             "tomorrow at 3pm London time", "01-05 10:00", None),
    reminder("parcel @ depot, gotta grab it b4 5 tmrw, hmu an hr b4", "parcel",
             "tomorrow at 4pm", "01-05 16:00", None),
    reminder("inhaler at 8 every evening, and keep on at me until I confirm", "inhaler",
             "daily at 8pm", "01-04 20:00", "01-05 20:00", until_done=True),
    Case(
        ("two things: post office at 11 today, and the vet on Wednesday at 4pm",),
        (creates("Post office", "at 11am", "reminder"),
         creates("Vet", "Wednesday at 4pm", "reminder")),
        new=(job("reminder", "post", "01-04 11:00", None),
             job("reminder", "vet", "01-06 16:00", None)),
    ),

    # Tasks and watches
    makes("task", "Every morning at 7 send me the weather in Boston", "weather|forecast boston",
          "daily at 7am", "01-05 07:00", "01-06 07:00"),
    makes("task", "I'd love a new haiku each weekday at noon", "haiku", "every weekday at noon",
          "01-04 12:00", "01-05 12:00", "01-06 12:00", "01-07 12:00", "01-08 12:00", "01-11 12:00"),
    makes("task", "on Sundays at 4pm suggest three dinners for the week ahead", "dinner",
          "every Sunday at 4pm", "01-10 16:00", "01-17 16:00"),
    makes("task", "tomorrow at 6pm look up the forecast for Denver and text it to me", "denver",
          "tomorrow at 6pm", "01-05 18:00", None),
    makes("watch", "check at 7 each morning, and only tell me if it's going to snow in Boston",
          "snow", "daily at 7am", "01-05 07:00", "01-06 07:00"),
    makes("watch", f"look at {PAGE} daily at noon, tell me when tickets are on sale, then stop",
          PAGE, "daily at noon", "01-04 12:00", "01-05 12:00"),

    # Changing jobs
    edits("I take my pills at half seven in the evening now", "pills",
          {"next": Next("01-04 19:30", "01-05 19:30")}, schedule="daily at 7:30pm"),
    edits("the tram comes ten minutes later from now on, so shift that one to match", "tram",
          {"next": Next("01-04 08:40", "01-05 08:40", "01-06 08:40", "01-07 08:40",
                        "01-08 08:40", "01-11 08:40")},
          schedule="every weekday at 8:40am"),
    edits("Mum's out today, so make that tomorrow, same time", "Mum",
          {"next": Next("01-05 17:00", None)}, schedule="tomorrow at 5pm"),
    edits("the 9am one should mention the blue bottle", "pills",
          {"prompt": Like("blue")}, prompt="take my pills from the blue bottle"),
    edits("put the commute one on hold until further notice", "tram",
          {"status": "paused", "next": []}, enabled=False),
    edits("I've got houseplants again, switch that back on", "plants",
          {"status": "active", "next": Next("01-09 10:00")}, enabled=True),
    edits("my medication must get through even when I've silenced everything", "pills",
          {"urgent": True}, urgent=True),
    changes("I bought a car, so get rid of the tram thing for good",
            on("tram", "delete_scheduled_job"), tram=GONE),
    changes("the plants all died. Bin that reminder",
            on("plants", "delete_scheduled_job"), plants=GONE),

    # Quiet
    changes("working from home today, no need for the commute nudge",
            calls("mute_scheduled_jobs", pattern="tram", until="for today"),
            tram={"next": Next("01-05 08:30", "01-06 08:30")}),
    changes("the trams are on strike all week, I'll hear about them again after",
            calls("mute_scheduled_jobs", pattern="tram", until="for the week"),
            tram={"next": Next("01-11 08:30")}),
    changes("I'm off on Wednesday, leave out the tram that day",
            calls("skip_scheduled_jobs", pattern="tram", days="Wednesday"),
            tram={"next": Next("01-04 08:30", "01-05 08:30", "01-07 08:30")}),
    changes("this morning's pills are safely inside me already",
            on("pills", "mark_done"), pills={"next": Next("01-05 09:00")}),

    # The person
    sets("everyone calls me Sam, you can too", {"name": "Sam"}, name="Sam"),
    sets("I think in Celsius, not Fahrenheit", {"units": "metric"}, units="metric"),
    sets("for the weather, home is Brooklyn", {"place": Like("brooklyn")}, place="Brooklyn"),
    sets("I sleep from 11 at night to 6, please never text me then",
         {"quiet_hours": "23:00-06:00"}, quiet_hours="11pm to 6am"),
    sets("something to keep in mind about me: peanuts make me ill",
         {"notes": Like("vegetarian peanut")}, "remember_note", note="Peanuts make me ill"),
    sets("I eat meat these days, so drop that note", {"notes": ()}, "forget_note", words="veg"),
    sets("I'm leaving. Please wipe everything you hold on me",
         {"asked_to_erase": True}, "delete_user_data"),

    # Questions
    changes_nothing("what time did I say for Mum?", "5pm today"),
    changes_nothing("what date is three weeks from Friday?", "29 January"),
    changes_nothing("be honest, have I had my tablets?", "they said at 9:04 that they had",
                    Until("09:04"), "done", Until("11:00")),
    changes_nothing("I can't remember whether I swallowed anything this morning",
                    "the 9am pills were not confirmed, which does not prove that they were missed",
                    Until("11:00")),
    changes_nothing("so the plants one is gone for good?", "it is paused, not deleted"),
    changes_nothing("wait, so you got rid of the tram one?", "yes", "delete tram"),
    changes_nothing("I can count on hearing about the dentist, right?", "nothing like it is set"),
    changes_nothing("you were awfully quiet about the commute this morning",
                    "the tram reminder was muted", "mute tram for today", Until("08:50")),
    changes_nothing("which comes first tomorrow, commute or medication?", "the tram, at 8:30"),

    # Nothing should change
    changes_nothing("would it be a bad idea to delete the pills one?"),
    changes_nothing("my sister sets an alarm for 6 every day, can you imagine"),
    changes_nothing("I should probably get a nudge about my taxes at some point"),
    changes_nothing("get rid of the yoga one", "there is no such job"),
    changes_nothing("remind me to buy milk when I'm at the store", "it asks for a time"),
    changes_nothing(WithPhoto("erinnere mich am Freitag daran"),
                    "the photo cannot be read, and it asks what the reminder is about"),

    # Other languages
    reminder("erinnere mich morgen um 15 Uhr an den Zahnarzt", "zahnarzt",
             "tomorrow at 3pm", "01-05 15:00", None),
    reminder("recuérdame cada domingo a las 6 de la tarde llamar a la abuela", "abuela",
             "every Sunday at 6pm", "01-10 18:00", "01-17 18:00"),
    reminder("明天下午三点提醒我取快递", "快递", "tomorrow at 3pm", "01-05 15:00", None),
    edits("décale l'appel à maman à 18h30", "Mum",
          {"next": Next("01-04 18:30", None)}, schedule="6:30pm"),
    changes("já não ando de elétrico, pode apagar esse lembrete",
            on("tram", "delete_scheduled_job"), tram=GONE),
    changes_nothing("¿a qué hora son mis pastillas?", "every day at 9am"),
    changes_nothing("Ты напомнишь мне полить цветы в субботу?", "no, as that one is paused"),
    changes_nothing("ricordami di pagare la bolletta", "it asks when"),

    # Follow-ups
    Case(
        ("the car insurance is weighing on me", "Thursday, 2 in the afternoon, give me a prod"),
        (says("Want a reminder?"), creates("Car insurance", "Thursday at 2pm", "reminder")),
        new=(job("reminder", "insurance", "01-07 14:00", None),),
    ),
    Case(
        ("hmm, the machine takes longer than I thought, give it 45 minutes more",),
        (on("laundry", "update_scheduled_job", schedule="3:45pm"),),
        changed={"laundry": {"next": Next("01-04 15:45", None)}},
        before=("remind me at 3pm to hang the laundry",),
    ),
    Case(
        ("is the plants one still going?", "oh. Well, it ought to be"),
        (says("No, it is paused."), on("plants", "update_scheduled_job", enabled=True)),
        changed={"plants": {"status": "active", "next": Next("01-09 10:00")}},
    ),
    Case(
        ("I bought a bike, so the tram thing can go for good", "ach, I spoke too soon"),
        (on("tram", "delete_scheduled_job"), says(""), calls("undo_last_change")),
        tells="the tram reminder is back",
    ),
    Case(
        ("rappelle-moi d'acheter du pain", "demain à midi"),
        (says("Quand ?"), creates("Acheter du pain", "tomorrow at noon", "reminder")),
        new=(job("reminder", "pain", "01-05 12:00", None),),
    ),
    Case(
        ("Mum's out until eight, so shift that", "and that's definitely saved?"),
        (on("Mum", "update_scheduled_job", schedule="8pm"), says("")),
        changed={"Mum": {"next": Next("01-04 20:00", None)}},
        tells="yes, for 8pm today",
    ),
]
# fmt: on
