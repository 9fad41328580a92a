"""What a scheduled run can do besides reading. None of it takes effect until the run's commit."""

from collections import defaultdict
from datetime import datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field

from tickler.agent.sanitise import sanitise
from tickler.agent.tool import Tool, ToolError
from tickler.assistant.sources import ReadingTools
from tickler.assistant.sources.dates import read_moment
from tickler.assistant.sources.digests import PartNotFound, digest_of_text
from tickler.assistant.sources.links import canonical
from tickler.assistant.sources.read_log import Read
from tickler.domain.value import well_formed
from tickler.domain.watch import Part
from tickler.integrations.events import instant

MAX_LEARNINGS_LENGTH = 4000
_MAX_REASON_LENGTH = 200
_NOT_SENT = (
    "Nothing that you have written so far was sent. Only your last reply is, so make it whole."
)


class NamedPart(BaseModel):
    model_config = ConfigDict(extra="forbid")

    source: str
    start: Annotated[str, Field(max_length=200)] = ""
    end: Annotated[str, Field(max_length=200)] = ""


class RunTools:
    def __init__(self, reading: ReadingTools, zone: ZoneInfo, *, watch: bool) -> None:
        self._reading = reading
        self._zone = zone
        self._watch = watch
        self._refused_parts = False
        self.learnings: str | None = None
        self.silence: str | None = None
        self.wake_at: datetime | None = None
        self.parts: dict[Read, list[Part]] = {}
        self.obstacle: str | None = None
        self.finish: str | None = None

    def all(self) -> list[Tool]:
        tools = [Tool.of(self.update_learnings, write_only=True)]
        if self._watch:
            tools.append(Tool.of(self.stay_silent, ends_loop=True))
            tools.append(Tool.of(self.report_unreadable, ends_loop=True))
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

    def stay_silent(
        self,
        reason: str,
        wake_at: str | None = None,
        parts: Annotated[list[NamedPart] | None, Field(max_length=10)] = None,
    ) -> str:
        """End this run and send nothing, because there is no news. Save any learnings first.

        You then sleep until one of this run's reads shows something else, or until tomorrow.

        wake_at: an ISO local time (2027-01-04T15:00). Give it whenever time alone could bring news
        before tomorrow, as when a meeting or a deadline draws near. You are woken at the first
        check from then on.
        parts: for a source with a clock, a counter or adverts, the stretches of it that matter.
        source is the page's address, or else the tool's name. start and end are a few words each,
        copied from the result, where each occurs only once: the heading before what matters and
        the fixed words after it. Leave one out to go from the top or to the bottom. A change
        outside the parts will not wake you, so take in every place where the news could appear.
        """
        self.wake_at = instant(read_moment(wake_at), self._zone) if wake_at else None
        self.parts = self._located(parts or [])
        self.silence = self._clean(reason) or "no news"
        return "Nothing will be sent."

    def report_unreadable(self, reason: str) -> str:
        """End this run because a source shows a login, a consent form, an error or an empty shell
        in place of what is watched. The person is told the reason once, so name the source."""
        self.obstacle = self._clean(reason) or "a source did not show what is being watched"
        return "They will be told."

    def finish_job(self, reason: str) -> str:
        """End this watch for good, because what it was waiting for has happened."""
        self.finish = self._clean(reason) or "It has done its job."
        return f"The watch will end. {_NOT_SENT}"

    def _located(self, named: list[NamedPart]) -> dict[Read, list[Part]]:
        """The model has one more try at parts that cannot be found. Then all is compared."""
        located = defaultdict(list)
        try:
            for each in named:
                part = Part(start=well_formed(each.start), end=well_formed(each.end))
                for read in self._reads_of(each.source):
                    digest_of_text(read.text, [part])
                    located[read].append(part)
        except (PartNotFound, ToolError) as error:
            if self._refused_parts:
                return {}
            self._refused_parts = True
            raise ToolError(
                f"A part cannot be found: {error}. Mend it, or give no parts."
            ) from None
        return dict(located)

    def _reads_of(self, source: str) -> list[Read]:
        reads, wanted = self._reading.reads, canonical(source.strip())
        found = [each for each in reads if source == each.tool or canonical(each.subject) == wanted]
        if not found:
            raise ToolError(f"{source!r} is not an address or a tool that this run has read")
        return [each for each in found if each.result is not None]

    def _clean(self, reason: str) -> str:
        """The person may read a reason, in the job's history or in place of a message."""
        reason = sanitise(well_formed(reason), [tool.name for tool in self.all()])
        return " ".join(reason.split())[:_MAX_REASON_LENGTH]
