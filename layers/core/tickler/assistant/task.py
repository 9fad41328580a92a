"""One run of a task: a watch's check, and the model's part. Nothing here is stored."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from tickler.agent.loop import Limits
from tickler.agent.response import Usage
from tickler.assistant import instructions, watch
from tickler.assistant.assistant import AgentRequest, AgentResult, Assistant, SpendMeter, scope_for
from tickler.assistant.run_tools import RunTools
from tickler.assistant.sources import ReadingTools, ReadScope, reading_tools
from tickler.assistant.sources.retry_after import SourceWaits
from tickler.domain.job import Job
from tickler.domain.run import Memory, Run
from tickler.domain.user import User
from tickler.domain.view import View
from tickler.domain.watch import Baseline, KeptRead
from tickler.storage.ledger import OverCap

LIMITS = Limits(steps=12, tokens=200_000, time=timedelta(minutes=4))
# Two calls: 2,500 tokens of instructions and tools, and then those again with a page of 3,000.
TYPICAL_USAGE = Usage(
    cache_creation_input_tokens=5500, cache_read_input_tokens=2500, output_tokens=400
)
_LAST_MESSAGE_KEPT = 3000


@dataclass(frozen=True, kw_only=True)
class Report:
    work: AgentResult
    silence: str | None
    """Why a watch chose to send nothing."""
    obstacle: str | None
    """Why a watch could not tell, from reads that code saw nothing wrong with."""
    finishes: bool
    began_with: Memory
    learnings: str | None
    """None if the model left them alone."""
    held_private: bool
    baseline: Baseline | None = None

    @property
    def failure(self) -> str | None:
        """Silence is good news, so it has to be chosen, and with every source read."""
        if self.work.text:
            return None
        if unread := self.work.unread:
            return "; ".join(f"could not read {each.source}: {each.reason}" for each in unread)
        return self.obstacle or (None if self.silence else "the model wrote nothing")

    def memory(self, current: Memory, sequence: int) -> Memory:
        """What the job should remember once this run's message has arrived."""
        # Learnings that were cleared or taken back meanwhile must not return in a rewrite of them.
        is_stale = current.learnings != self.began_with.learnings
        return Memory(
            learnings=current.learnings if self.learnings is None or is_stale else self.learnings,
            last_message=self.work.text[:_LAST_MESSAGE_KEPT] or current.last_message,
            private=self.held_private or current.private,
            run=sequence,
        )


class TaskRun:
    def __init__(
        self, assistant: Assistant, user: User, job: Job, run: Run, meter: SpendMeter
    ) -> None:
        self._assistant, self._meter = assistant, meter
        self._user, self._job, self._run = user, job, run
        self._target = run.target or job.target
        self.waits = SourceWaits(assistant.clock, job.source_waits)
        """To be kept for the next run, however this one ends."""

    def perform(self, view: Callable[[], View]) -> Report | Baseline:
        """The model's report or, if a watch found no change without it, the baseline that held.

        Raises what `Assistant.work` does. `view` is the owner's, in a private chat.
        """
        scope = self._scope(view)
        with reading_tools(self._assistant.sources, scope, start_servers=False) as reading:
            found = self._check(scope, reading)
            if isinstance(found, Baseline):
                return found
            # Spares starting MCP servers for a run that cannot use them.
            self._meter.before_call()
            reading.start_servers()
            return self._ask_model(scope, reading, found.call)

    def _scope(self, view: Callable[[], View]) -> ReadScope:
        job, clock = self._job, self._assistant.clock
        now = clock.now()
        scope = scope_for(
            self._user,
            job.requester,
            self._target,
            now,
            may_share=job.may_share,
            time_left=lambda: now + LIMITS.time - clock.now(),
        )
        return replace(
            scope,
            scheduled=True,
            job_id=job.id,
            view=None if self._target.shared else view,
            waits=self.waits,
            given_text=f"{job.prompt}\n{job.user_request}",
            holds_private=scope.holds_private or job.memory.private,
        )

    def _check(self, scope: ReadScope, reading: ReadingTools) -> Baseline | watch.Changed:
        user, baseline = self._user, self._job.baseline
        if baseline is None or self._run.cause != "schedule":
            return watch.Changed()
        if not watch.may_sleep(baseline, user, self._job, scope.now, self._is_over_cap):
            return watch.Changed()
        return watch.check(baseline, user, scope, reading, self._meter.still_wanted)

    def _is_over_cap(self) -> bool:
        try:
            self._meter.before_call()
        except OverCap:
            return True
        return False

    def _ask_model(
        self, scope: ReadScope, reading: ReadingTools, changed: KeptRead | None
    ) -> Report:
        user, job = self._user, self._job
        tools = RunTools(reading, scope.zone, watch=job.watch)
        request = AgentRequest(
            system=instructions.for_run(job),
            messages=[instructions.waking(user, job, self._target, scope.now, changed)],
            tools=tools.all(),
            limits=replace(LIMITS, time=scope.time_left()),
            scope=scope,
            reading=reading,
            fallback=lambda: tools.finish or "",
        )
        report = Report(
            work=self._assistant.work(request, self._meter),
            silence=tools.silence,
            obstacle=tools.obstacle,
            finishes=tools.finish is not None,
            began_with=job.memory,
            learnings=tools.learnings,
            held_private=reading.links.private,
        )
        return replace(report, baseline=self._baseline(report, tools, reading, scope.now))

    def _baseline(
        self, report: Report, tools: RunTools, reading: ReadingTools, now: datetime
    ) -> Baseline | None:
        """None unless the model saw the reads, and they alone decided that nothing is sent."""
        job, work = self._job, report.work
        read_nothing = work.unread and all(read.unread for read in reading.reads)
        if not job.watch or work.text or not (report.silence or report.obstacle or read_nothing):
            return None
        if work.searched or reading.used & set(work.unseen):
            return None
        reads = watch.kept_reads(reading, tools.parts)
        if reads is None or not (reads or tools.wake_at):
            return None
        # It may only have forgotten a source, which its next run will show.
        if job.baseline and len(reads) < len(job.baseline.reads):
            return None
        memory = job.memory if report.failure else report.memory(job.memory, self._run.sequence)
        return Baseline(
            reads=reads,
            setup=watch.setup_of(self._user, job, memory),
            taken_at=now,
            wake_at=tools.wake_at,
            failure=report.failure,
        )
