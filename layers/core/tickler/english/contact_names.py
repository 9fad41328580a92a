"""Finding the contact whom a few words mean."""

import re
from collections.abc import Iterator, Sequence

from tickler.domain.contact import Contact
from tickler.domain.view import View
from tickler.english.tokens import words_of

_SAME_PERSON = (
    {"mum", "mom", "mother", "mam", "mummy", "mommy", "mama", "ma"},
    {"dad", "father", "daddy", "papa", "pa", "pop"},
    {"grandma", "granny", "gran", "nan", "nana", "grandmother"},
    {"grandpa", "grandad", "granddad", "grandfather"},
)
RELATIONS = {
    *(word for words in _SAME_PERSON for word in words),
    *("son", "daughter", "wife", "husband", "partner", "sister", "brother", "aunt", "uncle"),
    *("carer", "caregiver", "neighbour", "neighbor", "friend", "niece", "nephew"),
    *("grandson", "granddaughter"),
}
NAME = r"(?P<name>(?:my )?[^\W\d_][\w'’.-]*(?: [\w'’.-]+){0,2}?)"
PRONOUNS = ("her", "him", "them")
_NEAR = 75


def named(contacts: Sequence[Contact], name: str) -> Contact | None:
    """The one with this id or, but for "my" and letter case, this very name."""
    return next((c for c in contacts if c.id == name or plain(c.name) == plain(name)), None)


def nearly_named(contacts: Sequence[Contact], name: str) -> list[Contact]:
    """Those to ask about: a slip of the name or, for "my son", any who go by a given name."""
    from rapidfuzz import fuzz

    said = plain(name)
    words = set(said.split())

    def is_near(other: str) -> bool:
        theirs = set(other.split())
        is_same = any(words & each and theirs & each for each in _SAME_PERSON)
        return is_same or bool(words & theirs) or fuzz.ratio(said, other) >= _NEAR

    near = [each for each in contacts if is_near(plain(each.name))]
    unrelated = [each for each in contacts if RELATIONS.isdisjoint(plain(each.name).split())]
    return near or (unrelated if words & RELATIONS else [])


def plain(name: str) -> str:
    words = words_of(name)
    return " ".join(words[words[:1] == ["my"] :])


def without_name(view: View, text: str) -> Iterator[tuple[Contact, str]]:
    for contact in view.user.contacts:
        rest, count = re.subn(rf"\b{name_pattern(contact)}(?:['’]?s)?\b", "", text, flags=re.I)
        if count:
            yield contact, rest.strip()


def name_pattern(contact: Contact) -> str:
    return rf"(?:my )?{re.escape(contact.name)}"
