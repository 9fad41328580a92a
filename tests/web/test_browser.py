"""What only a real browser can show."""

import re

import pytest
from playwright.sync_api import expect

from tests.fakes.anthropic import calls, says
from tests.fakes.google import FakeGoogle
from tests.fakes.site import FakeSite
from tests.web.crowd import add_ninety, add_reminders
from tests.web.visitor import link_in, set_up_google

pytestmark = pytest.mark.slow


def open_generated(world, phone, html):
    world.model.script(calls("generate_ui", title="Packing", html=html), says(""))
    phone.goto(link_in(world.text("make me a packing checklist")))
    return phone.frames[1]


def test_muting_by_keyboard_alone_skips_the_next_delivery(laptop, site, phone):
    laptop.text("remind me daily at 9am to take my pills")
    asked = []
    phone.on("request", lambda request: asked.append(request.url))
    phone.goto(link_in(laptop.text("show my week")))

    def tab_to(selector):
        for _ in range(40):
            phone.keyboard.press("Tab")
            if phone.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"the keyboard never reaches {selector}")

    tab_to(".job summary")
    phone.keyboard.press("Enter")
    tab_to("[name=until]")
    phone.keyboard.type("for 2 hours\n")

    assert "Muted 1 reminder until today at 10:00am" in phone.get_by_role("status").inner_text()
    phone.locator("#notice:focus").wait_for()
    laptop.run_until("2027-01-05T09:00")
    assert laptop.outcomes(laptop.job()) == ["skipped_muted", "sent"]
    assert all(url.startswith(site.url) for url in asked)
    assert not any("Referer" in request.headers for request in site.requests)


def test_a_second_tap_that_lands_on_the_new_page_marks_no_other_dose(laptop, site, phone):
    for medicine in ("iron", "zinc"):
        laptop.text(f"remind me daily at 9am to take {medicine}")
    laptop.run_until("09:01")
    phone.goto(link_in(laptop.text("show my week")))
    done = phone.get_by_role("button", name=re.compile("^Done(?! early)"))

    done.first.click()
    phone.locator("#notice").wait_for()
    phone.evaluate("document.getAnimations().forEach(a => { a.pause(); a.currentTime = 500 })")
    done.first.click(force=True)
    phone.wait_for_load_state()

    assert sum(request.method == "POST" for request in site.requests) == 1
    phone.evaluate("document.getAnimations().forEach(a => a.finish())")
    done.first.click()
    expect(done).to_have_count(0)


def test_markup_in_a_prompt_is_shown_as_text(laptop, site, phone):
    markup = "<b id=bold>pills</b><script>document.title = 'ran'</script>"
    laptop.text(f"remind me daily at 9am to {markup}")

    phone.goto(link_in(laptop.text("show my week")))

    assert phone.locator(".job .name").inner_text() == markup
    assert phone.locator("#bold").count() == 0
    assert phone.title() == "Today · Tickler"


def test_ninety_jobs_and_long_words_fit_a_small_phone(laptop, site, phone):
    add_ninety(laptop)
    laptop.text("delete Water the ferns")
    add_reminders(laptop, {"a" * 500: "daily at 8:01am"})
    phone.goto(link_in(laptop.text("show my week")))
    assert phone.evaluate("getComputedStyle(document.body).margin") == "0px", "the style is blocked"
    assert phone.evaluate("document.body.scrollHeight") < 7 * 740

    phone.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")

    assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_a_form_on_another_site_is_refused(laptop, site, phone):
    laptop.text("remind me daily at 9am to take my pills")
    form = f"""<form method=post action="{link_in(laptop.text("show my week"))}">
        <input name=job value={laptop.job().id}><button name=do value=delete>Go</button></form>"""
    with FakeSite() as other:
        phone.goto(other.page("/", form))
        phone.get_by_role("button").click()

        assert phone.get_by_role("heading").inner_text() == "Nothing was changed"
    assert laptop.job().status == "active"


def test_a_browser_can_sign_in_to_google_and_come_back(laptop, site, phone):
    with FakeGoogle() as google:
        set_up_google(laptop, google)
        phone.goto(link_in(laptop.text("connect")))
        phone.get_by_role("button", name="Sign in to Google").click()

        assert google.email in phone.get_by_role("status").inner_text()
    assert phone.context.cookies() == []


_REACHING_OUT = """
<link rel=stylesheet href="URL/style"><link rel=prefetch href="URL/prefetch">
<img src="URL/image"><iframe src="URL/frame"></iframe><script src="URL/script"></script>
<form method=post action="URL/form"></form>
<script>
  const tries = [
    () => fetch("URL/fetch", {mode: "no-cors"}),
    () => fetch("WEEK"),
    () => fetch("WEEK", {mode: "no-cors"}),
    () => new RTCPeerConnection(),
    () => document.cookie,
    () => localStorage.length,
    () => parent.document.title,
    () => open("URL/window").closed,
    () => { top.location = "URL/top" },
  ];
  navigator.sendBeacon("URL/beacon");
  document.forms[0].submit();
  Promise.allSettled(tries.map(async each => each())).then(results => {
    document.body.append(results.map(result => result.status).join(" "));
  });
</script>"""


def test_a_generated_page_runs_but_reaches_no_server_and_not_the_private_page(laptop, site, phone):
    week = link_in(laptop.text("show my week"))
    with FakeSite() as local:
        html = _REACHING_OUT.replace("URL", local.url).replace("WEEK", week)

        frame = open_generated(laptop, phone, html)

        assert frame.get_by_text("rejected").inner_text().split() == ["rejected"] * 9
        assert local.requests == []
        assert not any("/week/" in request.path for request in site.requests)
        # With no sandbox, the same page does get through.
        with phone.expect_response("**/image"):
            phone.goto(local.page("/open", html.partition("<script>")[0]))


def test_a_generated_page_cannot_leave_for_another_address(laptop, site, phone):
    with FakeSite() as local:
        frame = open_generated(laptop, phone, f'<a href="{local.url}/away">Go</a>')

        with phone.expect_event("framenavigated"):
            frame.get_by_role("link").click()

        assert local.requests == []


def test_tapping_through_a_day_with_no_javascript_foretells_what_is_delivered(
    laptop, site, browser
):
    laptop.text("remind me daily at 9am to take my pills until I say done")
    add_reminders(laptop, {"lunch": "daily at 1pm", "lock up": "daily at 11pm"})
    laptop.text("quiet hours 10pm to 7am")
    link = link_in(laptop.text("show my week"))
    with browser.new_page(
        viewport={"width": 320, "height": 640}, java_script_enabled=False
    ) as page:

        def tap(name):
            page.get_by_role("button", name=name).click()
            page.locator("#notice").wait_for()

        def at(time):
            laptop.run_until(time)
            page.goto(link)

        at("08:30")
        page.get_by_label("What, and when?").fill("call Mum")
        tap("Preview")
        page.get_by_label("Your answer").fill("5pm")
        tap("Answer")
        tap("Save")
        tap("Done early: lunch")
        at("09:05")
        expect(page.locator("#waiting")).to_contain_text("Comes again today at 9:15am, 9:30am")
        tap("Snooze 10 min: take my pills")
        expect(page.locator("#waiting")).to_contain_text("Snoozed until today at 9:15am")
        at("09:20")
        tap("Done: take my pills")
        tap("Undo")
        tap("Done: take my pills")
        tap("Snooze 10 min: call Mum")
        expect(page.get_by_role("status")).to_contain_text("5:10pm")
        foretold = page.locator("#next .time").all_inner_texts()
    laptop.run_until("2027-01-05T08:00")

    assert foretold == ["Today at 5:10pm", "Tomorrow at 7:00am, after your quiet hours"]
    expected = [
        "Mon 4 09:00 .*pills",
        "Mon 4 09:15 .*pills",
        "Mon 4 17:10 .*Mum",
        "Tue 5 07:00 .*lock",
    ]
    for pattern, arrival in zip(expected, laptop.arrivals(), strict=True):
        assert re.match(pattern, arrival, re.S), arrival


def saving(page):
    return page.expect_response(lambda response: response.request.method == "PUT")


def test_a_checklists_ticks_are_kept_across_devices_and_an_old_tab_loses_none(
    laptop, site, browser, phone
):
    html = "".join(f"<label><input type=checkbox>{each}</label>" for each in ("Socks", "Hat"))
    frame = open_generated(laptop, phone, html)
    with browser.new_page() as tablet:
        tablet.goto(phone.url)
        with saving(phone):
            frame.get_by_label("Socks").check()

        tablet.frames[1].get_by_label("Hat").check()
        expect(tablet.get_by_role("alert")).to_contain_text("changed somewhere else")
        tablet.reload()

        expect(tablet.frames[1].get_by_label("Socks")).to_be_checked()
        expect(tablet.frames[1].get_by_label("Hat")).not_to_be_checked()


def test_a_page_can_keep_a_value_of_its_own_up_to_the_limit(laptop, site, phone):
    html = """<p id=n></p><script>n.textContent = origin + " " + tickler.state?.count</script>
        <button onclick="tickler.save({count: 3})">Small</button>
        <button onclick="tickler.save('x'.repeat(16000))">Large</button>"""
    frame = open_generated(laptop, phone, html)

    with saving(phone):
        frame.get_by_text("Small").click()
    frame.get_by_text("Large").click()

    expect(phone.get_by_role("alert")).to_have_text("Not saved: a page can keep 16 kB.")
    phone.reload()
    expect(phone.frames[1].locator("#n")).to_have_text("null 3")
