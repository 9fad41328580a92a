"""The last look before each send: whether the person still wants this, and wants it now."""

from tickler.delivery import notices
from tickler.delivery.occasion import Occasion
from tickler.delivery.settle import Settlement
from tickler.domain import policy
from tickler.domain.job import Status
from tickler.domain.outgoing import Outgoing, State
from tickler.domain.run import Outcome


def cleared(settlement: Settlement) -> bool:
    """Whether it may go now. If not, it has been held, parked or cancelled."""
    message, user = settlement.message, settlement.user
    if settlement.delivers:
        return _run_cleared(message, settlement.delivers)
    orphaned = message.purpose == "run" or (user.erasure and message.purpose == "notice")
    if (user.opted_out and not message.despite_opt_out) or orphaned:
        message.close(State.CANCELLED)
        return False
    return message.purpose == "reply" or _notice_cleared(settlement)


def _run_cleared(message: Outgoing, occasion: Occasion) -> bool:
    match occasion.verdict():
        case policy.Hold(until):
            occasion.run.held = True
            message.wait_until(until)
        case policy.Skip(outcome, reason):
            outcome = Outcome.UNCONFIRMED if message.uncertain else outcome
            message.close(State.CANCELLED, reason)
            occasion.end(outcome, reason, tell_later=True)
        case policy.Send():
            return True
    return False


def _notice_cleared(settlement: Settlement) -> bool:
    message, user, about = settlement.message, settlement.user, settlement.about
    now = settlement.unit.now
    job = about.job if about else None
    insists = message.urgent or (job and job.insistent)
    if about and (about.run.outcome.arrived or about.job.status is Status.DELETED):
        message.close(State.CANCELLED)
    elif message.released:
        return True
    elif str(message.target) in user.unreachable or (job and job.silenced_at(now)):
        notices.park(user, message)
    elif (until := policy.quiet_until(user, now)) and not insists:
        message.wait_until(until)
    else:
        return True
    return False
