"""What a scheduled run can do besides reading. None of it takes effect until the run's commit."""

from tickler.agent.sanitise import sanitise
from tickler.agent.tool import Tool, ToolError
from tickler.domain.job import Job
from tickler.domain.value import well_formed

MAX_LEARNINGS_LENGTH = 4000
_MAX_REASON_LENGTH = 200
_NOT_SENT = (
    "Nothing that you have written so far was sent. Only your last reply is, so make it whole."
)


class RunTools:
    def __init__(self, job: Job) -> None:
        self._watch = job.watch
        self.learnings: str | None = None
        self.silence: str | None = None
        self.finish: str | None = None

    def all(self) -> list[Tool]:
        tools = [Tool.of(self.update_learnings, write_only=True)]
        if self._watch:
            tools.append(Tool.of(self.stay_silent, ends_loop=True))
            tools.append(Tool.of(self.finish_job, write_only=True))
        return tools

    def update_learnings(self, text: str) -> str:
        """Replace your notes for this task's next run, in Markdown of at most 4,000 characters."""
        if len(text) > MAX_LEARNINGS_LENGTH:
            raise ToolError(
                f"That is {len(text):,} characters. Shorten it to {MAX_LEARNINGS_LENGTH:,}."
            )
        self.learnings = well_formed(text).strip()
        return f"Saved. {_NOT_SENT}"

    def stay_silent(self, reason: str) -> str:
        """End this run and send nothing, because there is no news. Update learnings first."""
        self.silence = self._clean(reason) or "no news"
        return "Nothing will be sent."

    def finish_job(self, reason: str) -> str:
        """End this watch for good, because what it was waiting for has happened."""
        self.finish = self._clean(reason) or "It has done its job."
        return f"The watch will end. {_NOT_SENT}"

    def _clean(self, reason: str) -> str:
        """The person may read a reason, in the job's history or in place of a message."""
        reason = sanitise(well_formed(reason), [tool.name for tool in self.all()])
        return " ".join(reason.split())[:_MAX_REASON_LENGTH]
