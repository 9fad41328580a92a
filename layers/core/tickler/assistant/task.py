"""The model's part in one run of a task. Nothing here is stored: the engine commits the report."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta

from tickler.agent.loop import Limits
from tickler.assistant import instructions
from tickler.assistant.assistant import AgentRequest, AgentResult, Assistant, SpendMeter, scope_for
from tickler.assistant.run_tools import RunTools
from tickler.assistant.sources import reading_tools
from tickler.domain.job import Job
from tickler.domain.run import Memory, Run
from tickler.domain.user import User
from tickler.domain.view import View

LIMITS = Limits(steps=12, tokens=200_000, time=timedelta(minutes=4))
_LAST_MESSAGE_KEPT = 3000


@dataclass(frozen=True, kw_only=True)
class Report:
    work: AgentResult
    silence: str | None
    """Why a watch chose to send nothing."""
    finishes: bool
    began_with: Memory
    learnings: str | None
    """None if the model left them alone."""
    held_private: bool

    @property
    def failure(self) -> str | None:
        """Silence is good news, so it has to be chosen, and with every source read."""
        if self.work.text:
            return None
        if unread := self.work.unread:
            return "; ".join(f"could not read {each.source}: {each.reason}" for each in unread)
        return None if self.silence else "the model wrote nothing"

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


def perform(
    assistant: Assistant,
    user: User,
    job: Job,
    run: Run,
    meter: SpendMeter,
    view: Callable[[], View],
) -> Report:
    """Raises what `Assistant.work` does. `view` is the owner's, in a private chat."""
    meter.before_call()  # Spares starting MCP servers for a run that cannot use them.
    target, clock, tools = run.target or job.target, assistant.clock, RunTools(job)
    now = clock.now()
    scope = scope_for(
        user,
        job.requester,
        target,
        now,
        may_share=job.may_share,
        time_left=lambda: now + LIMITS.time - clock.now(),
    )
    scope = replace(
        scope,
        scheduled=True,
        job_id=job.id,
        view=None if target.shared else view,
        given_text=f"{job.prompt}\n{job.user_request}",
        holds_private=scope.holds_private or job.memory.private,
    )
    with reading_tools(assistant.sources, scope) as reading:
        request = AgentRequest(
            system=instructions.for_run(job),
            messages=[instructions.waking(user, job, target, now)],
            tools=tools.all(),
            limits=LIMITS,
            scope=scope,
            reading=reading,
            fallback=lambda: tools.finish or "",
        )
        work = assistant.work(request, meter)
    return Report(
        work=work,
        silence=tools.silence,
        finishes=tools.finish is not None,
        began_with=job.memory,
        learnings=tools.learnings,
        held_private=reading.links.private,
    )
