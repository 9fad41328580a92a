"""What a person tells Tickler about themselves, and taking it all back."""

from collections.abc import Sequence
from itertools import chain, count

from tickler.actions.contacts import end_all_contacts
from tickler.actions.context import ActionContext
from tickler.actions.registry import Result, action
from tickler.domain import intents
from tickler.domain.connection import Connection
from tickler.domain.content import Block, Content
from tickler.domain.outgoing import Outgoing
from tickler.domain.user import CONFIRMATION_LIFE, DEFAULT_PREFIX, Confirmation
from tickler.domain.value import well_formed
from tickler.recurrence.regions import find_region
from tickler.refusal import NotUnderstood, Refusal
from tickler.storage.ledger import MICRODOLLARS
from tickler.wording import account, settings
from tickler.wording.help import welcome

MAX_NOTES = 30
MAX_NOTE_LENGTH = 300
MAX_CALENDAR_LINKS = 10
_MAX_FIELD_LENGTH = 100
_MAX_PREFIX_LENGTH = 30


@action
def invite(ctx: ActionContext, intent: intents.Invite) -> Result:
    ctx.user.invited = True
    content = Content(blocks=(Block(text=welcome(ctx)),))
    ctx.unit.add(Outgoing.new(ctx.user.owner, "reply", ctx.request.chat, content, ctx.now))
    return Result()


@action
def set_daily_cap(ctx: ActionContext, intent: intents.SetDailyCap) -> Result:
    ctx.user.daily_cap = round(intent.dollars * MICRODOLLARS)
    return Result(text=account.daily_cap(intent.dollars))


@action
def suspend_user(ctx: ActionContext, intent: intents.SuspendUser) -> Result:
    ctx.user.suspended = True
    return Result(text=account.SUSPENDED)


@action
def resume_user(ctx: ActionContext, intent: intents.ResumeUser) -> Result:
    if not ctx.user.suspended:
        return Result(text=account.NOT_SUSPENDED)
    ctx.user.suspended, ctx.user.parked = False, []
    return Result(text=account.RESUMED)


@action
def set_name(ctx: ActionContext, intent: intents.SetName) -> Result:
    ctx.edit_user("name").name = _line(intent.name, "A name", _MAX_FIELD_LENGTH)
    return Result()


@action
def set_place(ctx: ActionContext, intent: intents.SetPlace) -> Result:
    user = ctx.edit_user("place")
    user.place = _line(intent.place, "A place", _MAX_FIELD_LENGTH)
    user.region = find_region(user.place)
    return Result()


@action
def set_units(ctx: ActionContext, intent: intents.SetUnits) -> Result:
    ctx.edit_user("units").units = intent.units
    return Result()


@action
def set_prefix(ctx: ActionContext, intent: intents.SetPrefix) -> Result:
    prefix = DEFAULT_PREFIX if intent.prefix is None else intent.prefix.strip()
    ctx.edit_user("prefix").prefix = prefix and _line(prefix, "A prefix", _MAX_PREFIX_LENGTH)
    return Result()


@action
def remember_note(ctx: ActionContext, intent: intents.RememberNote) -> Result:
    note, user = _line(intent.note, "A note", MAX_NOTE_LENGTH), ctx.edit_user("notes")
    if note not in user.notes:
        if len(user.notes) >= MAX_NOTES:
            raise Refusal(f"You have {MAX_NOTES} notes, which is the limit. Forget one first.")
        user.notes += (note,)
    return Result()


@action
def forget_notes(ctx: ActionContext, intent: intents.ForgetNotes) -> Result:
    ctx.require_privacy()
    notes = ctx.user.notes
    if not notes:
        raise NotUnderstood("You have no notes, so there was nothing to forget.")
    gone = list(notes) if intent.words is None else _notes_matching(notes, intent.words)
    if intent.words is not None and len(gone) != 1:
        raise NotUnderstood(f'Say "forget note" and its number.\n{settings.notes(ctx.user)}')
    ctx.edit_user("notes").notes = tuple(note for note in notes if note not in gone)
    return Result()


@action
def add_connection(ctx: ActionContext, intent: intents.AddConnection) -> Result:
    """A person may have several calendar links, and one account of each other kind."""
    connection = intent.connection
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
    return Result(text=account.connected(connection))


@action
def remove_connections(ctx: ActionContext, intent: intents.RemoveConnections) -> Result:
    held = ctx.user.connections
    gone = [
        each for each in held if each.kind == intent.kind and intent.label in (None, each.label)
    ]
    if not gone:
        raise Refusal(f"There is no such {intent.kind} connection.")
    ctx.user.connections = tuple(each for each in held if each not in gone)
    return Result(text=account.disconnected(gone))


@action
def ask_to_erase(ctx: ActionContext, intent: intents.AskToErase) -> Result:
    ctx.require_privacy()
    chat = str(ctx.request.chat)
    ctx.user.confirmation = Confirmation(
        about="erase", chat=chat, expires_at=ctx.now + CONFIRMATION_LIFE
    )
    return Result(text=account.erasure_question(len(ctx.own_jobs())))


@action
def erase(ctx: ActionContext, intent: intents.Erase) -> Result:
    if ctx.request.by_operator:
        ctx.user.suspended = False
    end_all_contacts(ctx)
    ctx.user.erase(ctx.now)
    return Result(text=account.ERASING_SUSPENDED if ctx.user.suspended else account.ERASING)


def _labelled_apart(connection: Connection, others: Sequence[Connection]) -> Connection:
    """The connection with a label of its own: many calendars are called "Personal"."""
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
