"""What each of two linked people is told. Another's text is always one quotation on one line."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from tickler.domain.agenda import next_own_time
from tickler.domain.contact import CODE_LIFE, Contact
from tickler.domain.intents import AnswerAlert, Ask, Choice, Intent
from tickler.domain.job import Job, Status
from tickler.domain.net_change import JobChange
from tickler.domain.occurrences import Occurrence
from tickler.domain.run import Outcome
from tickler.domain.user import User
from tickler.domain.view import View
from tickler.recurrence.formatting import say_duration, say_time
from tickler.recurrence.instants import as_utc
from tickler.wording.courses import course_dates
from tickler.wording.jobs import name, schedule_words, summary
from tickler.wording.replies import done_when
from tickler.wording.text import hint, lines, quoted, sentences, some, when

NOT_FOR_EMERGENCIES = "This is not an emergency service."
CODE_DEAD = (
    "That code does not work. It may be mistyped, used or over 7 days old. Ask for a new one."
)
CONTACT_ONLY = (
    "You are here as a contact only, so I can't do that. You can answer, list, change and stop "
    'the reminders that are set for you: try "list".'
)


# Joining and ending


def invitation(label: str, code: str, links: Sequence[str], *, admits_anyone: bool) -> str:
    opening = sentences(
        f"Ask {label} to send me these words from their own phone within {CODE_LIFE.days} days.",
        None if admits_anyone else "Whoever runs this Tickler must have let them in first.",
    )
    taps = ["Or pass on a link that sends them in one tap:", *links] if links else []
    return "\n".join([opening, f"join {code}", *taps])


def welcome(view: View, asker: str) -> str:
    clock = say_time(view.now.astimezone(view.user.zone).time())
    return (
        f"You are now linked with {asker}, who asked for this and can set reminders for you. They "
        "see only those, and hear what you have done only if you say yes to that. "
        f'I have your time as {clock} ({view.user.timezone}): if that is wrong, say "timezone" and '
        f'your city. To end this at any time, say "remove {asker}".'
    )


def joined(label: str, who: User) -> str:
    """With enough of their address to know them by, but not to name them once they have left."""
    address = f"{who.address.channel}, ending {who.address.id[-4:]}"
    known_as = f"{quoted(who.name, 40)}, {address}" if who.name else address
    return (
        f'{label} has joined ({known_as}). If that is not them, say "remove {label}". '
        f'Try "remind {label} every day at 8am to take their pills, and tell me if they don\'t".'
    )


def ended(contact: Contact) -> str:
    return f"{contact.name} is no longer your contact, and has been told. {_what_stays(contact)}"


def ended_by_other(contact: Contact) -> str:
    return f"{contact.name} is no longer your contact. {_what_stays(contact)}"


def _what_stays(contact: Contact) -> str:
    if contact.is_invited:
        return "Their reminders stay theirs, and you will hear nothing more of them."
    return "Your reminders stay yours, and they will hear nothing more of them."


def unknown(view: View, said: str) -> str:
    user = view.user
    known = (
        f"Your contacts: {some([each.name for each in user.contacts])}." if user.contacts else None
    )
    return sentences(
        f"I don't know who {quoted(said, 40)} is, so nothing changed.",
        known,
        hint(view, 'To add someone, say "add" and their name.', "To add someone, see People."),
    )


def which_contact(options: Sequence[tuple[Contact, Intent]]) -> Ask:
    if len(options) == 1:
        [(contact, intent)] = options
        return Ask(f'Do you mean {contact.name}? Say "yes" or "no".', (Choice("Yes", (intent,)),))
    listed = lines([f"{n}. {contact.name}" for n, (contact, _) in enumerate(options, 1)])
    return Ask(f"Who do you mean?\n{listed}", tuple(Choice(c.name, (i,)) for c, i in options))


def contact_list(view: View) -> str:
    said = [f"- {each.name}: {agreement(view, each)}" for each in view.user.contacts]
    waiting = (each for each in view.user.invitations if each.expires_at >= view.now)
    said += [f"- {each.name}: has not joined yet" for each in waiting]
    if not said:
        return 'You have no contacts. To set reminders for someone, say "add" and their name.'
    return "\n".join([*said, 'To end one, say "remove" and their name.'])


def agreement(view: View, contact: Contact) -> str:
    """What the two have agreed to, as this side may know it."""

    def told_of(jobs: Sequence[Job]) -> str:
        rules = ((job, job.alert_for(contact.id)) for job in jobs)
        return some([name(job) for job, rule in rules if rule and rule.agreed_at])

    mine, theirs = told_of(view.jobs()), told_of(view.for_contact(contact).jobs())
    parts = [
        "you can set reminders for them" if contact.is_invited else "can set reminders for you",
        f"hears if you do not confirm {mine}" if mine else "",
        f"you hear if they do not confirm {theirs}" if theirs else "",
    ]
    return "; ".join(filter(None, parts))


# Reminders for them


def parties(user: User, job: Job) -> Iterator[str]:
    """Who else has a part in a job, for its owner's list."""
    if setter := user.contact(job.set_by):
        yield f"set by {setter.name}"
    for rule in job.alerts:
        if (carer := user.contact(rule.contact)) and rule.agreed_at:
            yield f"{carer.name} hears if it is not confirmed"
        elif carer:
            yield f'{carer.name} asked to hear of it: say "tell {carer.name} if I miss {job.id}"'


def their_jobs(them: View, contact: Contact) -> str:
    """`them` is the asker's view of the contact."""
    listed = [f"- {as_it_stands(them, job, contact)}" for job in them.jobs()]
    return f"For {contact.name}, on their clock:\n{lines(listed)}" if listed else ""


def setters_receipt(them: View, change: JobChange, contact: Contact) -> str:
    job = change.after
    if job.status is Status.DELETED:
        return f"Deleted {name(job)} for {contact.name}, who has been told."
    opening = "Reminder set" if change.is_new else "Updated"
    return sentences(
        f"{opening} for {contact.name}, on their clock:",
        as_it_stands(them, job, contact),
        course_dates(them, job),
        *change.notes.get("edit", ()),
        f"{contact.name} has been told.",
    )


def as_it_stands(them: View, job: Job, contact: Contact) -> str:
    rule = job.alert_for(contact.id)
    # Its mutes and skips are the owner's own business.
    plain = job.model_copy(update={"mutes": (), "skips": ()})
    alert = None
    if rule and rule.agreed_at:
        alert = f"You hear if it is not confirmed in {say_duration(rule.after)}."
    elif rule:
        alert = f"You will hear of it only if {contact.name} agrees, and they have not yet."
    return sentences(summary(them, plain), alert)


def record_heading(them: View, agreed_at: datetime | None) -> str:
    """`agreed_at` is given if the question reaches back before it, where nothing may be told."""
    since = f", and only since they agreed, {when(them, agreed_at)}" if agreed_at else ""
    return f"For {them.whom}, on their clock{since}:"


def change_notice(view: View, change: JobChange, setter: Contact) -> str:
    job = change.after
    if job.status is Status.DELETED:
        return (
            f'{setter.name} deleted your reminder {name(job)}. To keep it, say "restore {job.id}".'
        )
    if not change.is_new and not change.differs("prompt", "schedule", "status", "until_done"):
        is_asking = job.alert_for(setter.id) is not None
        return "" if is_asking else f"{setter.name} no longer hears of {name(job)}."
    coming = next_own_time(view, job)
    verb = "set a reminder for you" if change.is_new else "changed your reminder"
    return sentences(
        f"{setter.name} {verb}: {summary(view, job)}",
        course_dates(view, job),
        f'To have it on time, say "urgent {job.id}".' if coming and coming.is_held else None,
        'When it comes, reply "done".' if change.is_new else None,
    )


def only_theirs(contact: Contact, job: Job) -> str:
    return f"{contact.name} has changed {name(job)} themselves, so only they can change that."


def same_as_own(view: View, job: Job, own: Job, setter: Contact, merge: Sequence[Intent]) -> Ask:
    return Ask(
        f"Is {setter.name}'s {name(job)} the same as your own {name(own)}, "
        f'{schedule_words(view, own)}? Say "yes" to get just one reminder, or "no" to keep both.',
        (Choice("Yes", tuple(merge), "same"), Choice("No", (), "different both")),
        needs_yes=True,
    )


# Alerts


def consent(job: Job, carer: Contact) -> Ask:
    rule = job.alert_for(carer.id)
    delay = f" within {say_duration(rule.after)}" if rule else ""
    yes, no = (AnswerAlert(job.id, carer.id, answer) for answer in (True, False))
    return Ask(
        f"May I tell {carer.name} whether you have confirmed {name(job)}, and text them if you "
        f'have not{delay}? Say "yes" or "no".',
        (Choice("Yes", (yes,)),),
        needs_yes=True,
        if_declined=(no,),
    )


def alert_changes(view: View, change: JobChange) -> Iterator[str]:
    """For the receipt of the job's owner."""
    for carer in view.user.contacts:
        was, rule = change.before.alert_for(carer.id), change.after.alert_for(carer.id)
        if rule and rule.agreed_at and (change.is_new or rule != was):
            delay = say_duration(rule.after)
            yield f"I will tell {carer.name} if {name(change.after)} is not confirmed in {delay}."
        elif was and not rule:
            yield f"{carer.name} will hear nothing of {name(change.after)}."
        elif rule and rule.agreed_at and _is_turned_off(view, change):
            yield f"{carer.name} will be told that it was turned off."
        elif rule and change.differs("snoozed_run"):
            run = view.run(change.after, change.after.snoozed_run)
            told_at = run.occurrence_at + rule.after if run else view.now
            if run and rule.covers(run.occurrence_at) and view.now < told_at <= run.due_at:
                yield f"{carer.name} will still be told {when(view, told_at)} if it is not done."


def _is_turned_off(view: View, change: JobChange) -> bool:
    before, job = change.before, change.after
    spans = {*job.mutes, *job.skips} - {*before.mutes, *before.skips}
    is_silenced = any(span.end > view.now and not span.done_at for span in spans)
    return is_silenced or (
        change.differs("status") and job.status in (Status.PAUSED, Status.DELETED)
    )


def news_for_carer(them: View, change: JobChange, contact: Contact) -> str | None:
    """What a carer must hear of a change that the job's owner made."""
    job = change.after
    was, rule = (
        None if change.is_new else change.before.alert_for(contact.id),
        job.alert_for(contact.id),
    )
    if was and not (rule and (rule.agreed_at or not was.agreed_at)):
        choice = "no longer wants" if was.agreed_at else "does not want"
        return f"{contact.name} {choice} you to hear of {name(change.before)}, so you will not."
    if rule and rule.agreed_at and rule != was:
        agreed = f"{contact.name} has agreed that you hear of"
        return sentences(agreed, as_it_stands(them, job, contact), NOT_FOR_EMERGENCIES)
    old, new = change.before.schedule, job.schedule
    is_own_doing = old.timezone != new.timezone or (
        old.after_done and old.after_done == new.after_done
    )
    if rule and rule.agreed_at and old != new and not is_own_doing:
        if old.without_moves() == new.without_moves() and (
            moves := set(new.moves) - set(old.moves)
        ):
            was_due, due = (when(them, as_utc(wall, new.zone)) for wall in max(moves))
            return (
                f"{contact.name} moved {name(job)} from {was_due} to {due} their time, this once."
            )
        return f"{contact.name} changed a reminder: {as_it_stands(them, job, contact)}"
    return None


def alert(view: View, who: str, job: Job, due: datetime, occurrence: Occurrence | None) -> str:
    """`view` is that of the job's owner, whose clock it gives."""
    what = f"{name(job)}, due {when(view, due)} their time"
    if occurrence and occurrence.done:
        return f"{who} has now confirmed {what}, as done {done_when(view, occurrence.done)}."
    outcomes = [run.outcome for run in occurrence.runs] if occurrence else []
    if any(outcome.arrived for outcome in outcomes):
        return f"Not confirmed: {who}'s {what}. It may have been done without telling me."
    if not outcomes or outcomes[-1] in (Outcome.SKIPPED_BY_USER, Outcome.SKIPPED_MUTED):
        return f"{who} had turned off {what}, so it was not sent and is not confirmed."
    return f"Not delivered: {who}'s {what}, has not reached them and is not confirmed."


def unreachable_carer(who: str) -> str:
    return (
        f"An alert might not reach {who}, so nothing changed: WhatsApp lets me write only within a "
        "day of their last message, and no template or SMS is set up here."
    )
