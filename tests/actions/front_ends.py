"""The same requests about one job, made through chat, the model's tools, the page and the CLI.

Each method returns what the asker was told. A front end lacks those that it cannot express.
"""

from functools import cached_property

from tests.fakes.anthropic import calls, says, tool_results
from tests.web.visitor import act, link_in, visit
from tests.world.terminal import tickler
from tickler.domain.intents import SendWeekLink

NAME = "pills"


class FrontEnd:
    def __init__(self, world):
        self.world = world

    @cached_property
    def job_id(self):
        return next(job.id for job in self.world.jobs() if NAME in job.prompt)


class Chat(FrontEnd):
    def __init__(self, world):
        super().__init__(world)
        world.configure(ANTHROPIC_API_KEY="")

    def reschedule(self, when):
        reply = self.world.text(f"move {NAME} to {when}")
        return self.world.text("end the series") if "or end the series?" in reply else reply

    def make_urgent(self):
        return self.world.text(f"urgent {NAME}")

    def pause(self):
        return self.world.text(f"pause {NAME}")

    def resume(self):
        return self.world.text(f"resume {NAME}")

    def mute(self, until):
        return self.world.text(f"mute {NAME} {until}")

    def unmute(self):
        return self.world.text(f"unmute {NAME}")

    def skip(self):
        return self.world.text(f"skip {NAME}")

    def skip_next(self):
        return self.world.text(f"skip the next {NAME}")

    def skip_days(self, days):
        return self.world.text(f"skip {NAME} on {days}")

    def unskip(self):
        return self.world.text(f"unskip {NAME}")

    def delete(self):
        return self.world.text(f"delete {NAME}")

    def restore(self):
        return self.world.text(f"restore {NAME}")

    def run_now(self):
        return self.world.text(f"run {NAME} now").partition("\n")[0]

    def history(self):
        return self.world.text(f"history of {NAME}")

    def why(self):
        return self.world.text(f"why didn't I get my {NAME}?")


class Tools(FrontEnd):
    def reschedule(self, when):
        return self._call("update_scheduled_job", job_id=self.job_id, schedule=when)

    def reword(self, text):
        return self._call("update_scheduled_job", job_id=self.job_id, prompt=text)

    def make_urgent(self):
        return self._call("update_scheduled_job", job_id=self.job_id, urgent=True)

    def pause(self):
        return self._call("update_scheduled_job", job_id=self.job_id, enabled=False)

    def resume(self):
        return self._call("update_scheduled_job", job_id=self.job_id, enabled=True)

    def mute(self, until):
        return self._call("mute_scheduled_jobs", job_ids=[self.job_id], until=until)

    def unmute(self):
        return self._call("unmute_scheduled_jobs", pattern=NAME)

    def skip(self):
        return self._call("skip_scheduled_jobs", pattern=NAME)

    def skip_next(self):
        return self._call("skip_scheduled_jobs", job_ids=[self.job_id], next_time=True)

    def skip_days(self, days):
        return self._call("skip_scheduled_jobs", pattern=NAME, days=days)

    def unskip(self):
        return self._call("unmute_scheduled_jobs", job_ids=[self.job_id], skips=True)

    def delete(self):
        return self._call("delete_scheduled_job", job_id=self.job_id)

    def restore(self):
        return self._call("restore_scheduled_job", pattern=NAME)

    def run_now(self):
        return self._call("trigger_scheduled_job", job_id=self.job_id).partition("\n")[0]

    def history(self):
        self._call("get_job_history", job_id=self.job_id)
        return tool_results(self.world.model.requests[-1])[0]

    def _call(self, tool, **arguments):
        self.world.model.script(calls(tool, **arguments), says(""))
        return self.world.text("could you sort that out for me").replace("[Saved] ", "")


class WebPage(FrontEnd):
    def reschedule(self, when):
        return self._edit(schedule=when)

    def reword(self, text):
        return self._edit(prompt=text)

    def pause(self):
        return self._press("Pause")

    def resume(self):
        return self._press("Unmute" if self._week().soup.select("[value=unmute]") else "Resume")

    def mute(self, until):
        return self._press("Mute", until=until)

    def unmute(self):
        return self._press("Unmute")

    def skip_next(self):
        return self._press("Skip next")

    def unskip(self):
        return self._press("Unskip")

    def delete(self):
        return self._press("Delete")

    def restore(self):
        return self._told(self._week().press("Restore"))

    def run_now(self):
        return self._press("Run now")

    def _week(self, query=""):
        return visit(self.world, link_in(act(self.world, SendWeekLink()).text) + query)

    def _press(self, label, **typed):
        return self._told(self._week().press(label, within=f"#job-{self.job_id}", **typed))

    def _edit(self, **typed):
        return self._told(self._week(f"?edit={self.job_id}").press("Save", **typed))

    def _told(self, page):
        self.world.work()
        return page.texts("#notice p")[0]


class CommandLine(FrontEnd):
    def reschedule(self, when):
        return self._run("update", "--schedule", when)

    def reword(self, text):
        return self._run("update", "--prompt", text)

    def make_urgent(self):
        return self._run("update", "--urgent")

    def pause(self):
        return self._run("pause")

    def resume(self):
        return self._run("resume")

    def mute(self, until):
        return self._run("mute", "--until", until)

    def unmute(self):
        return self._run("unmute")

    def skip(self):
        return self._run("skip")

    def skip_next(self):
        return self._run("skip", "--next")

    def skip_days(self, days):
        return self._run("skip", "--days", days)

    def unskip(self):
        return self._run("unskip")

    def delete(self):
        return self._run("delete")

    def restore(self):
        return self._run("restore")

    def run_now(self):
        return self._run("trigger")

    def why(self):
        return self._run("why")

    def _run(self, command, *options):
        result = tickler(self.world, "jobs", command, "--id", self.job_id, *options)
        self.world.tick()
        return result.output.strip().removeprefix("Error: ")


FRONT_ENDS = (Chat, Tools, WebPage, CommandLine)
