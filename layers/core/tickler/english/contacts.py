"""Messages about another person: "add Mum", "remind Mum at 8 to...", "did Mum take her pills?".

Most are put as the person would say them of their own jobs, and read on the contact's clock.
"""

import re
from dataclasses import replace

from tickler.domain import intents
from tickler.domain.contact import Contact, code_in
from tickler.domain.intents import ForContact, Intent, Named, for_contact
from tickler.domain.view import View
from tickler.english import contact_names
from tickler.english.alerts import read_alerting
from tickler.english.commands import read_command
from tickler.english.commands.forms import command_form, without_courtesy
from tickler.english.contact_names import NAME, PRONOUNS, name_pattern, without_name
from tickler.english.job_names import JOB_NOUN, is_filler, matching
from tickler.english.queries import read_query
from tickler.english.request.openings import find_opening
from tickler.english.request.reading import read_request
from tickler.english.request.runs import cursor_over, time_runs

_AS_CONTACT = r"(?:as|to|from) (?:a |my |your )?(?:new )?(?:contacts?|carers?)(?: list)?"
_LIST = re.compile(
    r"(?:(?:show|list)(?: me)? |who are )?(?:my )?(?:contacts|carers|people)"
    r"|what (?:exactly )?(?:can|will|would) (?!i\b|you\b)\w+ (?:see|be told|know)(?: about me)?"
    r"|who (?:can see|hears about|knows about|gets told about) my .+",
    re.I,
)
_ADD = (
    re.compile(rf"(?:add|invite|link|connect)(?: with)? {NAME} {_AS_CONTACT}", re.I),
    re.compile(
        rf"(?:add (?:a )?(?:new )?contact:?(?: called)?|invite|link (?:me )?(?:with|to)) {NAME}",
        re.I,
    ),
)
_ADD_BARE = re.compile(rf"add {NAME}", re.I)
_END = re.compile(
    r"(?:i(?:'?d| would)? (?:like|want) to )?"
    r"(?:remove|delete|block|unlink|disconnect|drop|forget|end|stop sharing|get rid of)"
    rf"(?: me)?(?: (?:my |the )?(?:contact|link))?(?: from| with| to)? {NAME}"
    rf"(?: {_AS_CONTACT})?(?: now)?",
    re.I,
)
_NO_MORE = re.compile(
    rf"(?:i (?:don'?t|do not|no longer) want|don'?t let|stop) {NAME}"
    r" (?:as (?:a|my) \w+|(?:to |from )?(?:set|send|see|remind)\w*\b.*)",
    re.I,
)
_ASKS_FOR = re.compile(
    r"(?<!\bto )\b(?P<verb>remind|text|tell|message|ping|nag|wake|(?:a )?reminders? for)"
    r" (?=[^\W\d_])",
    re.I,
)
_NOT_A_NAME = {
    *(
        "me",
        "us",
        "myself",
        "to",
        "at",
        "in",
        "on",
        "of",
        "about",
        "that",
        "the",
        "a",
        "an",
        "again",
    ),
    *("please", "pls", "every", "for", "you", "it", "mw", "ne", "m"),
}
_THEIR = re.compile(
    r"\b(?:her|his|their)\b(?= (?!to\b|at\b|in\b|on\b|back\b|if\b|a\b|the\b|and\b)\w)", re.I
)
_OF_ONESELF = {"has": "have", "is": "am"}
_WHAT_HAS = (
    r"what (?:other )?(?:reminders )?(?:does {0} have|has {0} got|(?:have|did) i set for {0}"
    r"|is set for {0})\b.*|does {0} have any (?:other )?reminders.*"
)


def read_about_contact(view: View, message: str) -> list[Intent] | None:
    if code := code_in(message):
        return [intents.Join(code)]
    text = command_form(message)
    found = read_managing(view, text)
    if found is None and not view.in_room:
        found = read_alerting(view, text) or _about_their_jobs(view, text)
    return [found] if found else _reminding(view, without_courtesy(message))


def read_managing(view: View, text: str) -> Intent | None:
    """Listing, adding or ending contacts."""
    if _LIST.fullmatch(text):
        return intents.ListContacts()
    if adding := next(filter(None, (form.fullmatch(text) for form in _ADD)), None):
        return intents.AddContact(adding["name"])
    if (adding := _ADD_BARE.fullmatch(text)) and _is_person(adding["name"]):
        return intents.AddContact(adding["name"])
    if ending := _END.fullmatch(text) or _NO_MORE.fullmatch(text):
        name, user = ending["name"], view.user
        invited = (contact_names.plain(each.name) for each in user.invitations)
        is_known = contact_names.named(user.contacts, name) or contact_names.plain(name) in invited
        is_near = contact_names.nearly_named(user.contacts, name) and _is_person(name)
        if is_known or (is_near and not matching(view, view.jobs(), name)):
            return intents.EndContact(name)
    return None


def _is_person(name: str) -> bool:
    """Whether "add" is of a person, as it is not in "add milk" and "add dentist Friday"."""
    words = contact_names.plain(name).split()
    is_named = name.istitle() or not contact_names.RELATIONS.isdisjoint(words[:1])
    return is_named and len(words) <= 2 and not any(time_runs(cursor_over(name)))


def _about_their_jobs(view: View, text: str) -> Intent | None:
    """As in "move Mum's pills to 9" and "has Mum taken her pills?"."""
    for contact in view.user.contacts:
        if re.fullmatch(_WHAT_HAS.format(name_pattern(contact)), text, re.I):
            return ForContact(contact.id, intents.ListJobs())
        if re.fullmatch(rf"how(?:'?s| is) {name_pattern(contact)}(?: doing)?", text, re.I):
            return ForContact(contact.id, intents.ShowRecord(None, "the last 7 days"))
        them, name = view.for_contact(contact), name_pattern(contact)
        as_own = re.sub(
            rf"^((?:when |how )?)(?:did|has|is) {name} ", _as_own_question, text, flags=re.I
        )
        as_own = re.sub(rf"^stop reminding {name}\b", "delete", as_own, flags=re.I)
        as_own = re.sub(rf"\b{name}['’]?s\b|\bfor {name}$", "my", as_own, flags=re.I)
        if as_own == text:
            continue
        as_own = _THEIR.sub("my", as_own).removesuffix(" my")
        command = read_command(them, "delete all" if as_own == "delete" else as_own)
        command = command or read_query(them, as_own)
        named = command and intents.subject(command)
        # "Move Mum's birthday to Friday" is about a job of their own.
        if command and not (isinstance(named, Named) and _is_own(view, them, contact, named.words)):
            return for_contact(contact.id, command)
    return None


def _as_own_question(found: re.Match[str]) -> str:
    verb = found[0][len(found[1]) :].split()[0].lower()
    return f"{found[1]}{_OF_ONESELF.get(verb, verb)} I "


def _is_own(view: View, them: View, contact: Contact, words: str) -> bool:
    is_theirs = not is_filler(words) and matching(them, them.jobs(finished=True), words)
    topic = re.sub(rf"\b{JOB_NOUN}s?\b", "", words)
    return (
        not is_theirs
        and bool(topic.strip())
        and bool(matching(view, view.jobs(), f"{contact.name} {topic}"))
    )


def _reminding(view: View, text: str) -> list[Intent] | None:
    """A request for a reminder whose first verb is followed by someone else's name."""
    asked = _ASKS_FOR.search(text)
    if asked is None or find_opening(text[: asked.start()]):
        return None
    words = re.findall(r"[\w'’.-]+", text[asked.end() :])[:4]
    is_mine = words[0].lower() == "my"
    names = [" ".join(words[:count]) for count in range(min(len(words), 3 + is_mine), is_mine, -1)]
    known = next((name for name in names if contact_names.named(view.user.contacts, name)), None)
    is_remind = asked["verb"].lower() == "remind"
    if not known and not (is_remind and names and names[-1].split()[-1].lower() not in _NOT_A_NAME):
        return None
    name = known or names[-1]
    if not known and (
        view.in_room or any(time_runs(cursor_over(name))) or _is_reported(text[: asked.start()])
    ):
        return None
    verb = asked["verb"] if asked["verb"].lower() in ("nag", "wake") else "remind"
    rest = text[asked.end() + len(name) :]
    if known and not is_remind and not re.search(r"\b(?:to|up|about)\b", rest, re.I):
        return None  # "Text Mum at 5" is something that they have to do.
    lead = re.sub(r"(?i)\b(?:set|make|create|add)(?: up)? $", "", text[: asked.start()])
    return _read_for(view, name, f"{lead}{verb} me{rest}")


def _is_reported(before: str) -> bool:
    return (
        re.search(r"\b(?:i|you|we|will|'ll|should|must|didn'?t|don'?t) $", before, re.I) is not None
    )


def _read_for(view: View, name: str, request: str) -> list[Intent]:
    contacts = view.user.contacts
    contact = contact_names.named(contacts, name)
    opening = find_opening(request)
    if name.lower() in PRONOUNS:
        spoken_of = [each for each, _ in without_name(view, request)]
        contact = spoken_of[0] if len(spoken_of) == 1 else None
    near = contact_names.nearly_named(contacts, name)
    meant = [contact] if contact else list(contacts) if name.lower() in PRONOUNS else near
    if not (meant and opening):
        # Its action says that the name is not known.
        return [ForContact(name, intents.CreateJob("", ""))]

    def read(one: Contact) -> tuple[Intent, ...]:
        found = read_request(view.for_contact(one), opening)
        return tuple(for_contact(one.id, _to_them(each)) for each in found)

    if contact:
        return list(read(contact))
    choices = tuple(intents.Choice("Yes" if len(meant) == 1 else c.name, read(c)) for c in meant)
    asked = " or ".join(each.name for each in meant)
    answers = ' Say "yes" or "no".' if len(meant) == 1 else ""
    return [intents.Ask(f"Do you mean {asked}?{answers}", choices)]


def _to_them(intent: Intent) -> Intent:
    """With "her pills" as "your pills", which is how they will read it."""
    match intent:
        case intents.CreateJob(prompt=prompt):
            return replace(intent, prompt=_THEIR.sub("your", prompt))
        case intents.Snooze(otherwise=Intent() as otherwise):
            return _to_them(otherwise)
        case intents.Ask(choices=choices, partial=partial):
            theirs = tuple(replace(c, intents=tuple(map(_to_them, c.intents))) for c in choices)
            if isinstance(partial, intents.CreateJob):
                partial = replace(partial, prompt=_THEIR.sub("your", partial.prompt))
            return replace(intent, choices=theirs, partial=partial)
    return intent
