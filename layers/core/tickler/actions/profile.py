"""What a person tells Tickler about themselves, and taking it all back."""

from collections.abc import Sequence
from itertools import chain, count

from tickler.actions import wording
from tickler.actions.context import ActionContext, Receipt
from tickler.domain.connection import Connection, ConnectionKind
from tickler.domain.user import DEFAULT_PREFIX, QUESTION_LIFE, Question, Units
from tickler.domain.value import well_formed
from tickler.recurrence.regions import find_region, say_region
from tickler.refusal import NotUnderstood, Refusal

MAX_NOTES = 30
MAX_NOTE_LENGTH = 300
MAX_CALENDAR_LINKS = 10
_MAX_FIELD_LENGTH = 100
_MAX_PREFIX_LENGTH = 30


def welcome(ctx: ActionContext) -> Receipt:
    greeting = f"Welcome to Tickler, {ctx.user.name}." if ctx.user.name else "Welcome to Tickler."
    text = wording.sentences(
        greeting,
        'Text me things like "remind me tomorrow at 9am to call the dentist", or "help".',
        f"Your time zone is {ctx.user.timezone}.",
        wording.zone_guess(ctx),
    )
    return Receipt(text)


def set_name(ctx: ActionContext, name: str) -> Receipt:
    ctx.edit_user().name = _line(name, "A name", _MAX_FIELD_LENGTH)
    return Receipt(f"I will call you {ctx.user.name}.")


def set_place(ctx: ActionContext, place: str) -> Receipt:
    user = ctx.edit_user()
    user.place = _line(place, "A place", _MAX_FIELD_LENGTH)
    user.region = find_region(user.place)
    holidays = None
    if user.region:
        where = user.place if "-" in user.region else say_region(user.region)
        holidays = f"New schedules use the public holidays of {where}."
    zone = f"Your time zone is still {user.timezone}."
    return Receipt(wording.sentences(f"Your place is now {user.place}.", holidays, zone))


def set_units(ctx: ActionContext, units: Units) -> Receipt:
    ctx.edit_user().units = units
    return Receipt(f"Your units are now {units}.")


def set_prefix(ctx: ActionContext, prefix: str | None) -> Receipt:
    """None restores the default, and an empty prefix drops it."""
    if prefix is not None and prefix.strip():
        prefix = _line(prefix, "A prefix", _MAX_PREFIX_LENGTH)
    user = ctx.edit_user()
    user.prefix = DEFAULT_PREFIX if prefix is None else prefix.strip()
    if not user.prefix:
        return Receipt('Your deliveries now have no prefix. Say "prefix default" to get it back.')
    return Receipt(f'Your deliveries now open with "{user.prefix}".')


def remember(ctx: ActionContext, note: str) -> Receipt:
    note = _line(note, "A note", MAX_NOTE_LENGTH)
    if note not in ctx.user.notes:
        if len(ctx.user.notes) >= MAX_NOTES:
            raise Refusal(f"You have {MAX_NOTES} notes, which is the limit. Forget one first.")
        ctx.edit_user().notes += (note,)
    return Receipt(f"Noted: {wording.quoted(note, MAX_NOTE_LENGTH)}. This is not a reminder.")


def list_notes(ctx: ActionContext) -> Receipt:
    ctx.require_privacy()
    lines = [f"{number}. {note}" for number, note in enumerate(ctx.user.notes, 1)]
    return Receipt("\n".join(lines) or 'No notes yet. Try "remember that I cycle to work".')


def forget(ctx: ActionContext, words: str | None) -> Receipt:
    """The note with this number or these words; all notes if None."""
    ctx.require_privacy()
    notes = ctx.user.notes
    if not notes:
        raise NotUnderstood("You have no notes, so there was nothing to forget.")
    gone = list(notes) if words is None else _notes_matching(notes, words)
    if words is not None and len(gone) != 1:
        raise NotUnderstood(f'Say "forget note" and its number.\n{list_notes(ctx).text}')
    ctx.edit_user().notes = tuple(note for note in notes if note not in gone)
    return Receipt(f"Forgot {wording.some([wording.quoted(note) for note in gone])}.")


def add_connection(ctx: ActionContext, connection: Connection) -> Receipt:
    """A person may have several calendar links, and one account of each other kind."""
    kept = [
        each
        for each in ctx.user.connections
        if each.secret != connection.secret
        and (each.kind != connection.kind or each.kind == "ical")
    ]
    if connection.kind == "ical" and sum(c.kind == "ical" for c in kept) >= MAX_CALENDAR_LINKS:
        raise Refusal(f"You have {MAX_CALENDAR_LINKS} calendar links, which is the limit.")
    connection = _labelled_apart(connection, kept)
    ctx.user.connections = (*kept, connection)
    return Receipt(f"Connected {connection.kind}: {connection.label}.")


def remove_connection(
    ctx: ActionContext, kind: ConnectionKind, label: str | None = None
) -> Receipt:
    connections = ctx.user.connections
    gone = [each for each in connections if each.kind == kind and label in (None, each.label)]
    if not gone:
        raise Refusal(f"There is no such {kind} connection.")
    ctx.user.connections = tuple(each for each in connections if each not in gone)
    return Receipt(f"Disconnected {kind}: {wording.some([each.label for each in gone])}.")


def ask_to_erase(ctx: ActionContext) -> Receipt:
    ctx.require_privacy()
    chat = str(ctx.request.chat)
    ctx.user.question = Question(about="erase", chat=chat, expires_at=ctx.now + QUESTION_LIFE)
    return Receipt(
        f"This deletes {wording.counted(len(ctx.own_jobs()), 'job')}, their history, our "
        'messages and your settings, for good. To confirm, reply "yes" within 10 minutes.'
    )


def erase(ctx: ActionContext) -> Receipt:
    ctx.user.erase(ctx.now)
    return Receipt("Everything of yours is being deleted, and nothing more will be sent. Goodbye.")


def _labelled_apart(connection: Connection, others: Sequence[Connection]) -> Connection:
    """Connections are removed by label, and many calendars are called "Personal"."""
    taken = {each.label for each in others if each.kind == connection.kind}
    labels = chain([connection.label], (f"{connection.label} {number}" for number in count(2)))
    return connection.model_copy(update={"label": next(x for x in labels if x not in taken)})


def _notes_matching(notes: Sequence[str], words: str) -> list[str]:
    words = " ".join(words.split()).casefold()
    if words.isdecimal():
        return [note for number, note in enumerate(notes, 1) if str(number) == words]
    whole = [note for note in notes if note.casefold() == words]
    return whole[:1] or [note for note in notes if words and words in note.casefold()]


def _line(text: str, what: str, limit: int) -> str:
    line = " ".join(well_formed(text).split())
    if not 0 < len(line) <= limit:
        raise Refusal(f"{what} must be 1 to {limit} characters.")
    return line
