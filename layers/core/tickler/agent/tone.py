"""Rules that remove a chatbot's openers, closers and dashes, but only where they are sure."""

import re

from tickler.agent.verbatim import CODE_LINKS_AND_QUOTATIONS, PLACEHOLDER_END, edit_around

_FLATTERY = (
    r"absolutely|certainly|definitely|of course|sure(?: thing)?|great|excellent|fantastic"
    r"|(?:(?:that['’]s|that is|what) an? )?(?:really )?"
    r"(?:great|good|excellent|fantastic|wonderful|brilliant) (?:question|idea|point|choice)"
    r"|you(?:['’]re| are) absolutely right"
    r"|(?:I['’]d be |I would be |I['’]m )?(?:happy|glad|delighted) to (?:help|assist)"
    r"(?: you)?(?: with (?:that|this))?"
)
# Before a comma these words can carry meaning: "Of course, it may rain."
_OPENER = re.compile(
    rf"(?:{_FLATTERY})(?:(?:!+|\.)\s+| ?—(?! ?not\b) ?|, (?=(?:here|I|let)\b))", re.IGNORECASE
)

_ANYTHING_ELSE = (
    r"if (?:you (?:need|want|would like) (?:anything (?:else|more)|(?:any )?(?:more |further )?"
    r"(?:help|assistance))|you have any (?:other |more |further )?questions"
    r"|there(?:['’]s| is) anything else(?: (?:I can (?:help(?: you)? with|do)|you need))?)"
)
_GET_IN_TOUCH = (
    r"(?:please |just )?(?:let me know"
    r"|(?:feel free|don['’]t hesitate|do not hesitate) to (?:ask|reach out|let me know))"
)
_CLOSER = re.compile(
    rf"(?:(?<=[.!?\n{PLACEHOLDER_END}])|(?<=[.!?\n{PLACEHOLDER_END}] )|(?P<joined> ?— ?))"
    r"(?:(?:I )?hope (?:this|that|it) (?:helps|helped|is helpful|was helpful)"
    r"|(?:I['’]m )?(?:always )?(?:happy|glad|here) to help"
    r"|is there anything else(?: I can (?:help|assist)(?: you)? with| you need)?(?: today)?"
    rf"|{_GET_IN_TOUCH} {_ANYTHING_ELSE}|{_ANYTHING_ELSE}, {_GET_IN_TOUCH})"
    r"[.!?]{0,3}(?: ?[😊🙂😀])?\Z",
    re.IGNORECASE,
)
_LONGEST_CLOSER = 140

_DASH = re.compile(r"(?<![ \t])[ \t]*—+[ \t]*")
_DAY_OR_MONTH = (
    r"(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?"
    r"|Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|(?:Nov|Dec)(?:ember)?|noon|midnight"
)
_RANGE_START = re.compile(
    rf"(?:\d[^\s\d]{{0,4}}|\d (?i:[ap]\.?m\.?|°[CF])|\b(?:{_DAY_OR_MONTH}))\Z"
)
_RANGE_END = re.compile(rf"[-−$€£]?\d|(?:{_DAY_OR_MONTH})\b")
_PLACE = re.compile(r"\b[A-Z]\w+\Z")
_NEARBY = 24


def plain_tone(text: str) -> str:
    return edit_around(
        CODE_LINKS_AND_QUOTATIONS, text, lambda it: replace_dashes(drop_closers(drop_openers(it)))
    )


def drop_openers(text: str) -> str:
    """Remove opening pleasantries, but never the whole text."""
    start = 0
    while (opener := _OPENER.match(text, start)) and opener.end() < len(text):
        start = opener.end()
    rest = text[start:]
    if start and re.match(r"[a-z'’]+[\s,]", rest):
        return rest[0].upper() + rest[1:]
    return rest


def drop_closers(text: str) -> str:
    """Remove closing pleasantries, but never the whole text."""
    end = len(text)
    full_stop = ""
    while closer := _CLOSER.search(text, max(1, end - _LONGEST_CLOSER), end):
        end = closer.start()
        while end and text[end - 1].isspace():
            end -= 1
        full_stop = "." if closer["joined"] and text[end - 1].isalnum() else ""
    return text[:end] + full_stop if end else text


def replace_dashes(text: str) -> str:
    def replacement(dash: re.Match[str]) -> str:
        before = text[max(0, dash.start() - _NEARBY) : dash.start()]
        after = text[dash.end() : dash.end() + _NEARBY]
        # At the edge of a line or a cell it is a bullet, a signature or a missing value.
        is_at_edge = before[-1:] in "\n|:([-•" or after[:1] in "\n|.,;:!?)]—"
        is_minus = dash[0].endswith(" —") and after[:1].isdigit()
        is_range = _RANGE_START.search(before) and _RANGE_END.match(after)
        is_route = dash[0] == "—" and _PLACE.search(before) and after[:2].isalpha()
        if is_at_edge or is_minus or is_range or (is_route and after[0].isupper()):
            return dash[0]
        return " " if before[-1] in ",;!?" else ", "

    return _DASH.sub(replacement, text)
