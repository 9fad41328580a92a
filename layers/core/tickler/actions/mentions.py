"""Reminders for another member of a room, and about a quoted message."""

from collections.abc import Sequence
from dataclasses import replace

from tickler.actions.context import ActionContext
from tickler.domain.intents import Ask, Choice, CreateJob
from tickler.domain.job_text import MAX_PROMPT_LENGTH
from tickler.domain.members import Assigner, Assignment, Member, SeenMember
from tickler.domain.question import NeedsAnswer
from tickler.domain.user import Membership, User
from tickler.english.request import mentions
from tickler.english.request.quoted import THIS_MESSAGE, refers_to_quoted
from tickler.refusal import Refusal
from tickler.wording import rooms


def assignment_for(ctx: ActionContext, intent: CreateJob) -> Assignment | None:
    """None if it is the asker's own. A name that is not surely one person's is asked about."""
    name = intent.recipient
    if not name or mentions.is_oneself(name):
        return None
    if not ctx.in_room:
        raise Refusal(rooms.ONLY_IN_ROOMS)
    if mentions.is_several(name):
        raise Refusal(rooms.ONE_AT_A_TIME)
    if mentions.is_whole_room(name):
        raise Refusal(rooms.NOT_EVERYONE)
    if intent.options.alert:
        raise Refusal(rooms.NO_ALERT)
    found = _members_named(ctx, name)
    if len(found) != 1:
        raise NeedsAnswer(_ask_who(ctx, intent, name, found))
    assignee, asker = found[0], ctx.request.asker
    if assignee.address == asker:
        return None
    if intent.kind != "reminder":
        raise Refusal(rooms.ONLY_REMINDERS)
    if assignee.address.user_id not in ctx.user.assignees:
        ctx.user.assignees.append(assignee.address.user_id)
    partition = Assigner.partition(assignee.address.user_id)
    if ctx.unit.get(Assigner, partition, ctx.user.owner) is None:
        ctx.unit.add(Assigner(owner=partition, id=ctx.user.owner))
    setter = ctx.request.references.author or ctx.installation.member(asker)
    return Assignment(assignee=assignee, setter_name=setter.name)


def unheard_note(ctx: ActionContext, assignment: Assignment | None) -> str | None:
    """A warning if the assignee's "done" would be ignored."""
    if assignment is None or assignment.assignee is None:
        return None
    address = assignment.assignee.address
    user = ctx.unit.get_if_readable(User, address.user_id, "")
    is_let_in = ctx.installation.allows(address) or (user and (user.invited or user.joined_by_code))
    is_heard = is_let_in and not (user and user.suspended)
    return None if is_heard else rooms.not_let_in(assignment.assignee)


def with_quoted(ctx: ActionContext, text: str) -> str:
    """A reminder's text, with the message that it refers to.

    A job can go only to the chat that asked for it or to its owner, who have both seen that.
    """
    quoted = ctx.request.references.quoted
    if quoted is None or not refers_to_quoted(text):
        return text
    whole = rooms.with_quoted("" if text == THIS_MESSAGE else text, quoted)
    return whole if len(whole) <= MAX_PROMPT_LENGTH else text


def _members_named(ctx: ActionContext, name: str) -> list[Member]:
    """Those whom the message mentions come before those who have been seen in the room."""
    mentioned = ctx.request.references.mentions
    records = ctx.unit.find(SeenMember, Membership.partition(str(ctx.request.chat)))
    known = {each.address: each for each in (*(record.member for record in records), *mentioned)}
    if exact := [each for each in known.values() if str(each.address) == name]:
        return exact
    found = mentions.members_named(name, mentioned) if name.startswith("@") else []
    by_handle = [each for each in found if f"@{each.handle}" == name]
    found = by_handle or mentions.members_named(name, list(known.values()))
    return list({each.address: each for each in found}.values())


def _ask_who(ctx: ActionContext, intent: CreateJob, name: str, found: Sequence[Member]) -> Ask:
    choices = tuple(
        Choice(rooms.label(each), (replace(intent, recipient=str(each.address)),)) for each in found
    )
    question = rooms.which_member(choices) if found else rooms.who_is(name, ctx.request.chat)
    return Ask(question, choices, "who", intent)
