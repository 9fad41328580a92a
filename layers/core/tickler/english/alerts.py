"""Messages about who is told of a reminder that is not confirmed, and how soon."""

import re

from tickler.domain import intents
from tickler.domain.contact import Contact
from tickler.domain.intents import EditJob, ForContact, Intent, Named, Options, Scope
from tickler.domain.view import View
from tickler.english import contact_names
from tickler.english.contact_names import NAME, PRONOUNS, without_name
from tickler.english.job_names import is_filler
from tickler.english.periods import is_length
from tickler.english.request.options import FAILS_TO, take_alert
from tickler.english.times import parse_duration
from tickler.refusal import NotUnderstood

_STOP_TELLING = re.compile(
    r"(?:stop (?:telling|texting|alerting|notifying)|(?:don'?t|do not) (?:tell|text|alert|notify))"
    rf" {NAME}(?: any ?more)?(?: (?:about|of|if|when) (?P<job>.+))?",
    re.I,
)
_START_TELLING = re.compile(
    r"(?:you (?:can|may) (?:start telling|tell)|(?:start|go back to|resume) telling)"
    rf" {NAME}(?: again)?(?: about (?P<job>.+?))?(?: again)?",
    re.I,
)
_WAIT_BEFORE = re.compile(
    r"(?:wait|give \w+) (?P<length>.+?) before (?:you )?(?:tell|alert|text|notify)(?:ing)?"
    rf" {NAME}",
    re.I,
)


def read_alerting(view: View, text: str) -> Intent | None:
    """As in "text Dan if I don't take my pills" and "stop telling me about Mum's pills"."""
    contacts = view.user.contacts
    if (stop := _STOP_TELLING.fullmatch(text)) and stop["name"].lower() != "me":
        contact = _named_or_only(view, stop["name"])
        return _no_alert(view, contact, stop["job"]) if contact else None
    if waiting := _WAIT_BEFORE.fullmatch(text):
        return _with_delay(view, waiting["name"], waiting["length"])
    if (start := _START_TELLING.fullmatch(text)) and (
        contact := _named_or_only(view, start["name"])
    ):
        return _alert_again(view, contact, start["job"])
    for contact, rest in without_name(view, stop["job"] or "") if stop else ():
        return ForContact(contact.id, _no_alert(view.for_contact(contact), contact, rest))
    asked = take_alert(f", {text}", with_job=True)
    if asked is None or asked.rest:
        return None
    options = Options(alert=asked.who, alert_after=asked.after)
    job = Named(asked.job) if asked.job and not is_filler(asked.job) else None
    if asked.who.lower() != "me":
        return EditJob(job or Scope.THIS, options=options) if asked.subject.lower() == "i" else None
    known = contact_names.named(contacts, asked.subject)
    invited = [each for each in contacts if each.is_invited]
    if asked.subject.lower() in ("she", "he", "they") and len(invited) == 1:
        return ForContact(invited[0].id, EditJob(job or Scope.NEWEST, options=options))
    is_person = known or (contacts and contact_names.nearly_named(contacts, asked.subject))
    return (
        ForContact(asked.subject, EditJob(job or Named("reminder"), options=options))
        if is_person
        else None
    )


def _named_or_only(view: View, name: str) -> Contact | None:
    contacts = view.user.contacts
    is_only = name.lower() in PRONOUNS and len(contacts) == 1
    return contacts[0] if is_only else contact_names.named(contacts, name)


def _alert_again(view: View, contact: Contact, words: str | None) -> Intent:
    """With no name, it is for what that contact set."""
    options = Options(alert=contact.id)
    if words and not is_filler(words):
        return EditJob(Named(words), options=options)
    theirs = [job for job in view.jobs() if job.set_by == contact.id and job.schedule.repeats]
    each = tuple(EditJob(intents.with_id(job.id), options=options) for job in theirs)
    question = f"Shall I tell {contact.name} of each repeating reminder that they set?"
    if len(each) > 1:
        return intents.Ask(f'{question} Say "yes" or "no".', (intents.Choice("Yes", each),))
    return each[0] if each else EditJob(Named("reminders"), options=options)


def _with_delay(view: View, name: str, length: str) -> Intent | None:
    """For each job that they hear of or, with "me", that the asker hears of."""
    is_carer = name.lower() == "me"
    contact = _named_or_only(view, "them" if is_carer else name)
    if not (contact and is_length(length)):
        return None
    owner = view.for_contact(contact) if is_carer else view
    options = Options(alert="me" if is_carer else contact.id, alert_after=parse_duration(length))
    heard_of = [job for job in owner.jobs() if job.alert_for(contact.id)]
    each: list[Intent] = [EditJob(intents.with_id(job.id), options=options) for job in heard_of]
    each = [ForContact(contact.id, edit) for edit in each] if is_carer else each
    if not each:
        raise NotUnderstood("No alert is set, so nothing changed.")
    question = f'Wait {length} before each of the {len(each)} alerts? Say "yes" or "no".'
    return intents.Ask(question, (intents.Choice("Yes", tuple(each)),)) if each[1:] else each[0]


def _no_alert(view: View, contact: Contact, words: str | None) -> Intent:
    heard_of = tuple(job.id for job in view.jobs() if job.alert_for(contact.id))
    name = re.sub(rf"^(?:i )?{FAILS_TO}", "", words or "", flags=re.I).strip()
    if is_filler(name) and not heard_of:
        raise NotUnderstood("No alert is set, so nothing changed.")
    job = intents.WithIds(heard_of) if is_filler(name) else Named(name)
    return EditJob(job, options=Options(no_alert=contact.id))
