"""Other ways to begin a command, each with the words that the forms know it by."""

import re

from tickler.english.commands.forms import without_courtesy
from tickler.english.job_names import JOB_NOUN, THIS
from tickler.english.word_patterns import Patterns, Sentence

_ANYWHERE = {
    "delete": Patterns("""
        erase|scrap|eliminate|discard|unschedule|unset|get_rid_of|forget_about|never_mind|nevermind
        i? no_longer need|want to_be_reminded|reminding|you_to_remind_me? about|of|to?
    """),
    "stop": Patterns("""
        stop|quit reminding|telling|texting|messaging me about|of|to|2|before
        stop|quit alerting|bugging|nagging|pinging me about|of|to|2
        dont|do_not remind|tell|text|message|alert|bug|nag|ping me about|of|to|2
        i? dont|do_not|wont need|want to_be_reminded|reminding|you_to_remind_me? about|of|to?
        no need to|for remind_me? about|of|to?
        turn|switch|shut off
    """),
    "change": Patterns("update|edit|modify|adjust|amend|alter|shift|reschedule|resched|rearrange"),
    "delay": Patterns("postpone|defer|push|bump|put_off|put_back"),
    "rename": Patterns("reword|retitle|relabel"),
    "resume": Patterns(
        "restart|reactivate|turn_back_on|start_reminding_me_about|start_reminding_me_to"
    ),
    "skip": Patterns("im|i_am? skipping"),
    "pause": Patterns("suspend|freeze|deactivate"),
    "snooze": Patterns("hit|press|let_me snooze on?"),
}
# These begin errands too, as in "drop the kids at school", so the message must speak of a job.
_OF_A_JOB = {
    "delete": Patterns("drop|clear|kill|bin|ditch|wipe|forget|dismiss|end|take_away|take_off"),
    "change": Patterns("switch|reset|re_set|replace|make|fix|correct"),
    "resume": Patterns("turn|switch on"),
}
_WISH = Patterns("""
    i|id|i_would|we? want|need|like|wanna to?
    let me
    can|could|may i|we
    lets
""")
_SPEAKS_OF_A_JOB = re.compile(rf"\b{JOB_NOUN}s?\b|^\w+ (?:{THIS}|everything|all)(?:$| to )", re.I)
# "Set my alarm for 6" is a new one, and "set my alarm to 6" is not.
_MOVES = re.compile(
    r"\b(?:instead|back|forward|ahead|later|earlier|from .* to|to (?:\d|\w*day\b|tom))", re.I
)
_PARTED = re.compile(r"(?P<verb>turn|switch|shut) (?P<name>.+) (?P<state>off|back on)", re.I)
_SCOPE_FIRST = re.compile(
    r"(?P<scope>from now on|going forward|(?:just|only) (?:for )?(?:to\w+|this (?:week|once|time))"
    r"|(?:to\w+|this week) only),? (?P<command>.+)",
    re.I,
)
_CLOSING = re.compile(r"[ .!]+x+$|[ ,?]+i (?:can'?t|don'?t) remember$", re.I)
_LONGEST_PLAIN = 4


def reworded(text: str) -> list[str]:
    """The command in the forms' own words: "get rid of X" as "delete X", and "yep" as "yes"."""
    if parted := _PARTED.fullmatch(text):
        text = f"{parted['verb']} {parted['state']} {parted['name']}"
    if scoped := _SCOPE_FIRST.fullmatch(text):
        text = f"{without_courtesy(scoped['command'])} {scoped['scope']}"
        return [text, *reworded(text)]
    sentence, is_of_job = Sentence(text), bool(_SPEAKS_OF_A_JOB.search(text))
    start = (_WISH.end(sentence) or 0) if is_of_job else 0
    if start >= len(sentence):
        return []
    said = [sentence.word(start) + sentence.after(start + 1), _CLOSING.sub("", text)]
    for table in (_ANYWHERE, _OF_A_JOB) if is_of_job else (_ANYWHERE,):
        for verb, patterns in table.items():
            if end := patterns.end(sentence, start):
                said.append(verb + sentence.after(end))
    if is_of_job and sentence.word(start) in ("set", "put") and _MOVES.search(text):
        said.append("change" + sentence.after(start + 1))
    if len(sentence) <= _LONGEST_PLAIN and all(char.isascii() for char in text):
        said.append(" ".join(sentence.words))
    return [each for each in dict.fromkeys(said) if each != text]
