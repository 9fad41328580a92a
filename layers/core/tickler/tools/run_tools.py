"""What a scheduled run can do besides reading. None of it takes effect until the run's commit."""

from tickler.agent.tool import Tool, ToolError
from tickler.domain.job import Job

MAX_LEARNINGS_LENGTH = 4000
_MAX_REASON_LENGTH = 200


class RunTools:
    def __init__(self, job: Job) -> None:
        self._watch = job.watch
        self.learnings = job.memory.learnings
        self.silence: str | None = None
        self.finish: str | None = None

    def all(self) -> list[Tool]:
        tools = [Tool.of(self.update_learnings)]
        if self._watch:
            tools += [Tool.of(self.stay_silent, ends_loop=True), Tool.of(self.finish_job)]
        return tools

    def update_learnings(self, text: str) -> str:
        """Replace your notes for this task's next run, in Markdown of at most 4,000 characters."""
        if len(text) > MAX_LEARNINGS_LENGTH:
            raise ToolError(
                f"That is {len(text):,} characters. Shorten it to {MAX_LEARNINGS_LENGTH:,}."
            )
        self.learnings = text.strip()
        return "Saved."

    def stay_silent(self, reason: str) -> str:
        """End this run and send nothing, because there is no news. Update learnings first."""
        self.silence = _brief(reason) or "no news"
        return "Nothing will be sent."

    def finish_job(self, reason: str) -> str:
        """End this watch for good, because what it was waiting for has happened."""
        self.finish = _brief(reason) or "It has done its job."
        return "The watch will end. Now write the message to the person."


def _brief(reason: str) -> str:
    return " ".join(reason.split())[:_MAX_REASON_LENGTH]
