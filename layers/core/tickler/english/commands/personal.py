"""Help, and the commands for a person's own settings, notes and data."""

from tickler.domain import intents
from tickler.domain.intents import Intent
from tickler.domain.view import View
from tickler.english.commands.forms import Commands
from tickler.recurrence.regions import find_region
from tickler.recurrence.zones import zone_options
from tickler.refusal import NotUnderstood

commands = Commands()

_ZONE = r"time ?zone"
_UNTIL = r"(?: (?P<until>(?:until|till?|for) .+))?"
_SET_PREFIX = r"(?:(?:set|change) (?:my |the )?)?prefix(?: to|:)?"
# Names of zones that, after "I'm in", are as likely a class, an appointment or a part of town.
_NOT_ONLY_PLACES = {
    *("center", "central", "christmas", "ct", "easter", "french", "german", "irish", "jersey"),
    *("mountain", "oral", "pt", "reunion", "universal", "wake"),
}

commands.means(
    intents.Help(),
    r"help(?: me)?|commands|menu|options|\?+|hi|hello|hey|hiya|yo|what (?:can|do) you do",
    r"who(?: are you|'?s this| is this)|what(?:'?s| is) this|how (?:does (?:this|it)|do you) work",
    r"how (?:do|can) i (?:set|make|add|delete|cancel|change|use) (?:a |an |this|you)\w*",
)
commands.means(
    intents.Acknowledge(),
    r"(?:(?:ok|thanks?(?: you)?(?: (?:so|very) much| a lot| mate)?|great|cool|perfect|nice|lovely"
    r"|good|fine|awesome|brilliant|sweet|got it|gotcha|will do|noted|sounds good|all ?right|sure"
    r"|lol|ha(?:ha)+|hmm+|oh|ah|no worries|no problem|that'?s (?:it|all|great|right|fine)|bye"
    r"|good ?(?:night|bye|morning)|night|(?:hang|hold) on|wait|one (?:sec|moment)"
    r"|on it)[, ]*){1,4}",
)
commands.means(intents.ShowZone(), rf"(?:what(?:'s| is) )?(?:my )?(?:{_ZONE}|tz)")
commands.means(
    intents.EndTrip(),
    r"(?:i(?:'?m| am) )?(?:back home|home again|back from my trip)",
    r"(?:my|the) trip(?:'s| is) (?:off|cancell?ed)",
    statement=True,
)
commands.means(
    intents.SetPrefix(""), rf"(?:no|drop the|remove the) prefix|{_SET_PREFIX} (?:off|none|nothing)"
)
commands.means(
    intents.SetPrefix(None), rf"{_SET_PREFIX} (?:default|on)|(?:reset|restore)(?: the)? prefix"
)
commands.means(
    intents.SetPrefix("[Job]"),
    rf"{_SET_PREFIX} short(?:er)?|short(?:er)? prefix|shorten (?:the |my )?prefix",
)
commands.means(
    intents.ListNotes(), r"(?:(?:show|list) )?(?:my )?notes|what do you (?:know|remember) about me"
)
commands.means(
    intents.AskToErase(), r"(?:delete|erase) (?:all )?(?:of )?my (?:data|account)|forget me"
)
commands.means(
    intents.Confirm(yes=True),
    r"y|yes|yep|yeah|confirm(?:ed)?",
    r"yes,? (?:do it|i'?m sure|delete (?:it|everything|it all|my data))",
    statement=True,
)
commands.means(intents.Confirm(yes=False), r"n|no|nope")


@commands.reads(rf"(?:set |change )?(?:my )?(?:{_ZONE}|tz):?(?: is| to)? (?P<zone>.+?){_UNTIL}")
def set_zone(view: View, zone: str, until: str | None) -> Intent:
    return intents.SetZone(zone, until)


@commands.reads(r"(?:(?:yes|yep|yeah|aye),? )?(?P<zone>.+?) is (?:right|correct|fine)")
def confirm_zone(view: View, zone: str) -> Intent | None:
    return intents.SetZone(zone) if view.user.zone_is_guess and zone_options(zone) else None


@commands.reads(rf"i(?:'?m| am)(?: now| back)? in (?P<place>.+?)(?: now)?{_UNTIL}", statement=True)
def arrive(view: View, place: str, until: str | None) -> Intent:
    if place.lower() in _NOT_ONLY_PLACES:
        raise NotUnderstood(f'If that is your time zone, say "timezone {place}".')
    if not (place[0].isupper() or zone_options(place)):
        raise NotUnderstood  # "I'm in a meeting".
    return intents.SetZone(place, until, keeps_trip=True)


@commands.reads(
    r"(?:i(?:'?ll| will| shall) be|i(?:'?m| am)(?: going to be)?|we(?:'?ll| will) be) in "
    r"(?P<place>.+?) (?:from|starting) (?P<start>.+?)(?: (?:to|until|till?|through) (?P<until>.+)"
    r"| (?P<length>for .+))?",
    r"i(?:'?m| am) (?:going|flying|travell?ing|off) to (?P<place>.+?) (?:from|on) (?P<start>.+?),?"
    r"(?: (?:to|until|till?|through|(?:and )?back(?: on)?) (?P<until>.+)| (?P<length>for .+))",
    statement=True,
)
def plan_trip(
    view: View, place: str, start: str, until: str | None, length: str | None
) -> Intent | None:
    is_zone = place.lower() not in _NOT_ONLY_PLACES and zone_options(place)
    return (
        intents.SetZone(place, length or (until and f"until {until}"), start=start)
        if is_zone
        else None
    )


@commands.reads(r"i live in (?P<place>[^,]{1,40}(?:, [^,]{1,30})?)", statement=True)
def set_place(view: View, place: str) -> Intent:
    if not (place.istitle() or find_region(place)):
        raise NotUnderstood('Give just the place, with its capitals: "I live in Leeds".')
    return intents.SetPlace(place)


@commands.reads(r"my name is (?P<name>\S+(?: \S+)?)", statement=True)
def set_name(view: View, name: str) -> Intent:
    capitalised = all(word[0].isupper() for word in name.split())
    if not capitalised and (" " in name or name in ("wrong", "misspelled", "misspelt", "missing")):
        raise NotUnderstood('Give just the name, with its capitals: "my name is Sam".')
    return intents.SetName(name)


# More than one word needs quotation marks: "something shorter" is a wish, not a prefix.
@commands.reads(
    rf"{_SET_PREFIX} [\"“'](?P<prefix>.*)[\"”']",
    rf"{_SET_PREFIX} (?P<prefix>(?:(?<=to )|(?<=: )|(?=\W))\S+)",
)
def set_prefix(view: View, prefix: str) -> Intent:
    return intents.SetPrefix(prefix)


@commands.reads(r"remember\s+that\s+(?P<note>.+)", statement=True)
def remember(view: View, note: str) -> Intent:
    if "remind" in note.lower():
        raise NotUnderstood('Send a note and a reminder as two messages: "remember that...".')
    return intents.RememberNote(note.rstrip(".! "))


@commands.reads(
    r"(?:forget|clear|delete) (?:all )?(?:my )?notes",
    r"(?:forget|delete) note (?P<words>.+)",
    r"forget that (?P<words>.+)",
)
def forget(view: View, words: str | None = None) -> Intent:
    return intents.ForgetNotes(words)
