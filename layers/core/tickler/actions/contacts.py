"""Linking two people by consent, and ending that."""

import re
import secrets
from collections.abc import Callable

from tickler.actions.context import ActionContext
from tickler.actions.questions import stored_question
from tickler.actions.registry import Result, action
from tickler.domain import intents
from tickler.domain.contact import CODE_LIFE, Code, Contact, Invitation, new_code
from tickler.domain.intents import Ask, Intent
from tickler.domain.link import fingerprint
from tickler.domain.question import NeedsAnswer
from tickler.domain.user import User
from tickler.english import contact_names
from tickler.refusal import Refusal
from tickler.storage.people import find_invitation, notify, notify_contact
from tickler.wording import contacts

MAX_CONTACTS = 10
# A name opens messages to another person, so it must not read as more than a name.
_NAME = re.compile(r"(?!.*tickler)[^\W\d_][\w'’.-]*(?: [\w'’.-]+){0,2}", re.I)
_LONGEST_NAME = 30
_NOT_NAMES = ("me", "myself", "us", "you", "everyone", "all", "it")


@action
def add_contact(ctx: ActionContext, intent: intents.AddContact) -> Result:
    ctx.require_privacy()
    user, label = ctx.user, re.sub(r"(?i)^my ", "", " ".join(intent.name.split()))
    label = label[:1].upper() + label[1:]
    if not _is_name(label):
        raise Refusal(f"A contact's name is up to 3 words and {_LONGEST_NAME} characters.")
    if known := contact_names.named(user.contacts, label):
        raise Refusal(f"{known.name} is your contact already: {contacts.agreement(ctx, known)}.")
    if not _is_name(user.name or ""):
        question = f"What name should {label} know you by?"
        raise NeedsAnswer(Ask(question, blank="name", partial=intent))
    _withdraw(ctx, user, lambda each: _is_for(each, label) or each.expires_at < ctx.now)
    if len(user.contacts) + len(user.invitations) >= MAX_CONTACTS:
        raise Refusal(f"You have {MAX_CONTACTS} contacts, which is the limit. Remove one first.")
    code, expires_at = new_code(), ctx.now + CODE_LIFE
    filed = ctx.unit.add(Code(owner=Code.PARTITION, id=fingerprint(code), asker=user.owner))
    address = ctx.request.asker
    user.invitations += (
        Invitation(code=filed.id, name=label, address=address, expires_at=expires_at),
    )
    links, admits_anyone = ctx.installation.join_links(code), ctx.installation.admits_contacts
    text = contacts.invitation(label, code, links, admits_anyone=admits_anyone)
    return Result(text=text, confidential=True)


@action
def join(ctx: ActionContext, intent: intents.Join) -> Result:
    ctx.require_privacy()
    user = ctx.user
    if (found := find_invitation(ctx.unit, intent.code)) is None:
        raise Refusal(contacts.CODE_DEAD)
    asker, invitation = found
    if asker is user:
        raise Refusal(f"That code is for {invitation.name} to send, from their own phone.")
    if len(user.contacts) >= MAX_CONTACTS:
        raise Refusal(f"You have {MAX_CONTACTS} contacts, which is the limit. Remove one first.")
    if any(each.owner == asker.owner and not each.is_invited for each in user.contacts):
        raise Refusal("You two are linked already.")
    _withdraw(ctx, asker, lambda each: each == invitation)
    pair, called = secrets.token_hex(6), _unused_name(user, asker.name or "")
    asker.contacts += (
        Contact(
            id=pair,
            name=invitation.name,
            owner=user.owner,
            address=ctx.request.asker,
            is_invited=True,
        ),
    )
    user.contacts += (
        Contact(
            id=pair, name=called, owner=asker.owner, address=invitation.address, is_invited=False
        ),
    )
    user.joined_by_code = user.joined_by_code or ctx.request.contact_only
    joined = contacts.joined(
        invitation.name, user.model_copy(update={"address": ctx.request.asker})
    )
    notify(ctx.unit, asker, invitation.address.private_chat, joined).quotes_another = True
    return Result(text=contacts.welcome(ctx, called))


@action
def end_contact(ctx: ActionContext, intent: intents.EndContact) -> Result:
    ctx.require_privacy()
    if invited := [each for each in ctx.user.invitations if _is_for(each, intent.name)]:
        _withdraw(ctx, ctx.user, lambda each: each in invited)
        return Result(text=f"The code for {invited[0].name} no longer works.")
    contact = find_contact(ctx, intent.name, intents.EndContact)
    for each in [each for each in ctx.user.contacts if each.owner == contact.owner]:
        _unlink(ctx, each)
    return Result(text=contacts.ended(contact))


@action
def list_contacts(ctx: ActionContext, intent: intents.ListContacts) -> Result:
    ctx.require_privacy()
    return Result(text=contacts.contact_list(ctx))


def find_contact(ctx: ActionContext, name: str, again: Callable[[str], Intent]) -> Contact:
    """The contact, or a question. `again` gives the same request for another name."""
    ctx.require_privacy()
    if contact := contact_names.named(ctx.user.contacts, name):
        return contact
    if waiting := next((each for each in ctx.user.invitations if _is_for(each, name)), None):
        raise Refusal(f"{waiting.name} has not joined yet, so nothing changed.")
    if near := contact_names.nearly_named(ctx.user.contacts, name):
        raise NeedsAnswer(contacts.which_contact([(each, again(each.id)) for each in near]))
    raise Refusal(contacts.unknown(ctx, name))


def end_all_contacts(ctx: ActionContext) -> None:
    _withdraw(ctx, ctx.user, lambda _: True)
    for contact in ctx.user.contacts:
        _unlink(ctx, contact)


def _unlink(ctx: ActionContext, contact: Contact) -> None:
    other = ctx.unit.get_if_readable(User, contact.owner, "")
    if theirs := other and other.contact(contact.id):
        notify_contact(ctx.unit, contact, lambda _: contacts.ended_by_other(theirs))
    for user in filter(None, (ctx.user, other)):
        user.contacts = tuple(each for each in user.contacts if each.id != contact.id)
        # An open question may name the other, or ask for a consent that can no longer be given.
        for chat in list(user.questions):
            if question := stored_question(ctx.unit, user, chat):
                ctx.unit.delete(question)
        user.questions = {}


def _withdraw(ctx: ActionContext, user: User, is_gone: Callable[[Invitation], bool]) -> None:
    for invitation in filter(is_gone, user.invitations):
        if filed := ctx.unit.get_if_readable(Code, Code.PARTITION, invitation.code):
            ctx.unit.delete(filed)
    user.invitations = tuple(each for each in user.invitations if not is_gone(each))


def _unused_name(user: User, name: str) -> str:
    name = name if _is_name(name) else "Your contact"
    names = (f"{name} {n}" if n > 1 else name for n in range(1, MAX_CONTACTS + 2))
    return next(each for each in names if not contact_names.named(user.contacts, each))


def _is_for(invitation: Invitation, name: str) -> bool:
    return contact_names.plain(invitation.name) == contact_names.plain(name)


def _is_name(name: str) -> bool:
    is_word = name.lower() in _NOT_NAMES
    return len(name) <= _LONGEST_NAME and _NAME.fullmatch(name) is not None and not is_word
