"""The check before each send: whether the person still wants this, and wants it now."""

from datetime import timedelta

from tickler.delivery import notices, rooms
from tickler.delivery.run_context import RunContext
from tickler.delivery.send_context import SendContext
from tickler.domain import policy
from tickler.domain.job import Status
from tickler.domain.outgoing import Outgoing, State
from tickler.domain.run import Outcome

# A dose that its provider held up still goes this late, though quiet hours have begun meanwhile.
_INTO_QUIET_HOURS = timedelta(hours=1)


def may_send(ctx: SendContext) -> bool:
    """Whether it may go now. If not, it has been held, parked or cancelled."""
    message, user = ctx.message, ctx.user
    if ctx.delivers:
        return _may_send_run(message, ctx.delivers)
    orphaned = message.purpose == "run" or (user.erasure and message.purpose == "notice")
    if ((user.opted_out or user.suspended) and not message.despite_opt_out) or orphaned:
        message.close(State.CANCELLED)
        return False
    return message.purpose == "reply" or _may_send_notice(ctx)


def _may_send_run(message: Outgoing, ctx: RunContext) -> bool:
    match ctx.verdict():
        case policy.Hold() if message.first_try_at and _is_only_just_late(ctx):
            return True
        case policy.Hold(until):
            ctx.run.held = True
            message.wait_until(until)
        case policy.Drop(Outcome.SKIPPED_OVERLAP) if message.first_try_at and _was_overtaken(ctx):
            # It was due before the quiet hours, so it is lost and not merely held.
            outcome = Outcome.UNCONFIRMED if message.uncertain else Outcome.FAILED
            message.close(State.FAILED, message.reason)
            ctx.end(outcome, message.reason, too_late=True)
        case policy.Drop(outcome, reason):
            outcome = Outcome.UNCONFIRMED if message.uncertain else outcome
            message.close(State.CANCELLED, reason)
            ctx.end(outcome, reason, tell_later=True)
        case policy.Send():
            return True
    return False


def _is_only_just_late(ctx: RunContext) -> bool:
    return ctx.unit.now - ctx.run.due_at < _INTO_QUIET_HOURS


def _was_overtaken(ctx: RunContext) -> bool:
    return ctx.run.held and ctx.job.schedule.repeats


def _may_send_notice(ctx: SendContext) -> bool:
    message, user, about = ctx.message, ctx.user, ctx.about
    now = ctx.unit.now
    job = about.job if about else None
    rooms.learn_of_revival(ctx.unit, user, message.target)
    insists = message.urgent or (job and job.insistent)
    is_done = about and about.job.done_occurrence >= about.run.occurrence and not about.run.by_hand
    if is_done or (about and (about.run.outcome.arrived or about.job.status is Status.DELETED)):
        message.close(State.CANCELLED)
    elif message.released:
        return True
    elif str(message.target) in user.unreachable or (job and job.is_paused_or_muted(now)):
        notices.park(user, message)
    elif (until := policy.quiet_until(user, now)) and not insists:
        message.wait_until(until)
    else:
        return True
    return False
