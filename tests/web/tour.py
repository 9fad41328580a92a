"""Someone's tenth week with Tickler, and a way to each view of their page."""

from tests.fakes.anthropic import calls, says
from tests.web.crowd import add_mum, add_reminders, live_through
from tests.web.visitor import act, link_in
from tests.world import BOB
from tickler.domain import intents

_CHECKLIST = """<html lang="en"><title>Packing</title>
<meta name="color-scheme" content="light dark">
<p><label><input type="checkbox"> Socks</label>
<p><label><input type="checkbox"> Passport</label>"""


def settle_in(world):
    """It ends on Monday 8 March at 9:20. Returns the links to their page and to a generated one."""
    world.text("timezone New York")
    world.text("remind me every day at 9am and 9pm to Take your pills until I say done")
    series = {"Eye drops": "daily at 7:30am", "Walk the dog": "weekdays at 4pm"}
    add_reminders(world, series)
    live_through(world, days=61)
    add_mum(world)
    world.text("remind Mum every day at 8am to take her tablets, and tell me if she doesn't")
    world.text("yes", BOB)
    world.text("add Jo")
    world.text("quiet hours 10pm to 6am")
    others = {"Renew the prescription": "at 2pm", "Put the bins out": "every Wednesday at 7pm"}
    add_reminders(world, others | {"Water the ferns": "every Friday at 10am"})
    act(world, intents.CreateJob("Brief me on the weather", "weekdays at 6:30am", "task"))
    world.text("delete ferns")
    world.model.script(calls("update_learnings", text="Mention rain first."), says("Dry, 4°C."))
    world.run_until("2027-03-08T07:35")
    world.text("done eye drops")
    world.run_until("09:20")
    world.text("mute dog from Thursday to Friday")
    world.model.script(calls("generate_ui", title="Packing", html=_CHECKLIST), says(""))
    generated = link_in(world.text("make me a packing checklist"))
    return link_in(world.text("show my week")), generated


def views(world, page, link, generated):
    """Opens each view in turn, and yields its name. It changes nothing for good."""
    pills = next(job.id for job in world.jobs() if "pills" in job.prompt)
    queries = {
        "today": "",
        "job": f"?job={pills}",
        "edit": f"?edit={pills}",
        "record": f"?record={pills}",
        **{view: f"?view={view}" for view in ("people", "past", "settings")},
    }
    for name, query in queries.items():
        page.goto(link + query)
        yield name

    def send(label, words, button):
        page.get_by_label(label).fill(words)
        press(button)

    def press(button):
        with page.expect_navigation():
            page.get_by_role("button", name=button).click()

    send("The city where you live", "Xqzzy", "Change zone")
    yield "refusal"
    page.goto(link)
    send("What, and when?", "call Al today at 7am", "Preview")
    yield "question"
    send("Your answer", "every Sunday at 5pm", "Answer")
    yield "preview"
    press("Save")
    yield "receipt"
    press("Undo")
    page.goto(generated)
    yield "generated"
    page.goto(link[:-4])
    yield "dead-link"
