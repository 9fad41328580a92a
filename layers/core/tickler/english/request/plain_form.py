"""Any way of asking, put in the order of the plainest: a time, then a text."""

from dataclasses import dataclass

from tickler.english.amending import as_time, clauses_of
from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import At, Dates, Phases
from tickler.english.grammar.clocks import is_marked
from tickler.english.grammar.lengths import read_length
from tickler.english.periods import is_length
from tickler.english.request.asides import without_closing
from tickler.english.request.guess import guess, without_link
from tickler.english.request.leftovers import event_words, unused_words
from tickler.english.request.openings import Opening, points_back, without_pointer
from tickler.english.request.runs import cursor_over, time_runs
from tickler.english.request.text_start import VERBS
from tickler.english.request.warnings import take_warnings
from tickler.english.tokens import tokenize
from tickler.english.word_patterns import Patterns, Sentence

_INTRODUCES_TIME = Patterns("""
    for|4|to|of|after|by
    when it|its is|hits|turns|gets_to?
""")
_ENDS_TIME = ("", "to", "for", "that", "about", "so", "in", "called", "named", "because", "with")
_BEFORE_CLOCKS = ("at", "@", "around", "about", "by")
_EACH_ALARM = Patterns("""
    one|1|another|another_one at|for
    the next|other|second|first one? at|for
""")
_SECOND_ALARM = Patterns("another|other|next|second\nand one")
_RIGHT_NOW = Patterns("right? now")
_PRONOUNS = {"it", "them", "him", "they", "those"}
_LONGEST_TIME = 12
_LONGEST_ADDRESS = 2


@dataclass(frozen=True)
class PlainForm:
    request: str
    """What would follow "remind me"."""
    label: str = ""
    """What the reminder was called: the "bedtime" of "a daily bedtime alarm"."""
    is_doubt: bool = False
    recipient: str | None = None

    @property
    def is_only_time(self) -> bool:
        rest = guess(take_warnings(without_closing(self.request)).event).text.strip(" .!?")
        return not self.label and (not rest or points_back(rest))


def plain_form(opening: Opening) -> PlainForm:
    label_time, label = _split_label(opening)
    before, after = opening.before, opening.after
    after = after.lstrip(" \t\n,:;-–—")
    if opening.kind in ("alarm", "timer", "wake"):
        after = _alarm_times(after)
    if opening.kind == "timer" and not label_time:
        after = _length_first(after)
    after = _for_as_at(after, anywhere=opening.kind in ("alarm", "wake"))
    after = _with_preposition(without_pointer(after) if before else after, opening)
    if not before:
        is_loose = opening.is_bare and bool(label) and not label_time
        is_loose = is_loose or (opening.kind == "timer" and bool(label_time and guess(after).when))
        is_named = opening.is_noun and _is_for_someone(after)
        return PlainForm(_joined(label_time, after), label, is_loose or is_named)
    if time := as_time(before) or (before if clauses_of(before) else None):
        return PlainForm(_joined(time, label_time, after), label)
    rest = without_closing(after).strip(" .!?") if Sentence(after).words else ""
    if rest and not take_warnings(rest).event.strip():
        return PlainForm(f"{_linked(before)}, {rest}", label)
    if as_time(rest) and any(isinstance(each, Phases) for each in clauses_of(guess(before).when)):
        return PlainForm(_joined(before.rstrip(" .,"), as_time(rest) or ""), label, is_doubt=True)
    if not rest or (time := as_time(rest)):
        is_address = len(Sentence(before)) <= _LONGEST_ADDRESS and opening.kind != "reminder"
        about = "" if is_address and not guess(before).when else before
        has_day = any(isinstance(clause, Dates) for clause in clauses_of(time or ""))
        linked = about and (f"that {about}" if has_day else _linked(about))
        return PlainForm(_joined(label_time, time or "", linked), label)
    if not (event := guess(before).when):
        if unused_words(before, repeats=False) or event_words(before):
            return PlainForm(_joined(label_time, f"{rest}, {before}"), label)
        own_parts = guess(rest)
        if _needs_context(own_parts.text) and len(Sentence(before)) > _LONGEST_ADDRESS:
            label = _joined(before, label)
        return PlainForm(_joined(label_time, after), label, is_doubt=not own_parts.when)
    # The day or time may be that of what was said first: "I fly on Friday, remind me to pack".
    own = [run.whole for run in time_runs(cursor_over(after)) if run.stands_alone]
    if any(phrase.is_complete or not phrase.has(At) for phrase in own):
        return PlainForm(_joined(label_time, after), label)
    return PlainForm(_joined(label_time, after.rstrip(" .!?"), event), label, is_doubt=True)


def runs_on(opening: Opening) -> bool:
    """Whether the noun is only part of a longer name, as in "smoke alarm test"."""
    after = Sentence(opening.after)
    first = next(time_runs(cursor_over(opening.after)), None)
    is_set_off = not opening.after[:2].strip().isalnum() or after.word(0) in (*_ENDS_TIME, *VERBS)
    return not (is_set_off or (first and first.whole.start == 0) or after.word(0)[:1].isdigit())


def _needs_context(text: str) -> bool:
    """Whether it says little without what came before: "take it out", "when I get home"."""
    sentence = Sentence(text)
    is_event = text.startswith(event_words(text) or "\0") or sentence.word(0) == "until"
    return is_event or not _PRONOUNS.isdisjoint(sentence.words)


def _joined(*parts: str) -> str:
    return " ".join(part.strip() for part in parts if part.strip())


def _linked(statement: str) -> str:
    """A statement that opens with its time needs no link: "Thursday at 3 there is a meeting"."""
    first = next(time_runs(cursor_over(statement)), None)
    return statement if first and first.whole.start == 0 else f"that {statement}"


def _split_label(opening: Opening) -> tuple[str, str]:
    """The time and the name in "a daily bedtime alarm" or "a 10 minute egg timer"."""
    label = opening.label
    cursor = Cursor(label, tokenize(label))
    if read_length(cursor):
        return f"in {cursor.typed_since(0)}", label[cursor.peek(-1).end :].strip()
    sentence = Sentence(label)
    for end in range(len(sentence), 0, -1):
        if time := as_time(sentence.typed(0, end)):
            return time, without_link(sentence.after(end))
    return "", label


def _alarm_times(after: str) -> str:
    """Alarms have no text to speak of, so "another one for" can only bring a time."""
    sentence = Sentence(without_closing(after))
    end = _RIGHT_NOW.start(sentence, len(sentence))
    if end is not None and sentence.word(end - 1) not in ("from", "starting"):
        sentence = Sentence(sentence.before(end))
    spans = list(_EACH_ALARM.find(sentence)) if _SECOND_ALARM.occurs_in(sentence) else []
    text = sentence.text
    for start, end in sorted(spans, reverse=True):
        text = f"{text[: sentence.tokens[start].start]}at{text[sentence.tokens[end - 1].end :]}"
    return text


def _length_first(after: str) -> str:
    """As in "for my cake for 40 minutes"."""
    name, link, length = without_closing(after).rstrip(".!?").rpartition(" for ")
    return f"for {length} {name}" if link and is_length(length) else after


def _for_as_at(after: str, *, anywhere: bool) -> str:
    """As in "tomorrow for 6am". After other words, as in "a table for 7pm", it is the text's."""
    sentence = Sentence(after)
    for at, word in enumerate(sentence.words[:_LONGEST_TIME]):
        is_placed = at and word == "for" and (anywhere or as_time(sentence.typed(0, at)))
        if is_placed and _is_clock_at(sentence, at + 1):
            return f"{sentence.before(at)}at{sentence.after(at + 1)}"
    return after


def _is_clock_at(sentence: Sentence, start: int) -> bool:
    phrases = (sentence.typed(start, min(start + size, len(sentence))) for size in (1, 2))
    return any([type(each) for each in clauses_of(phrase)] == [At] for phrase in phrases)


def _with_preposition(after: str, opening: Opening) -> str:
    """The "for 6am", "for 20 minutes" or "six tomorrow" that it opens with, as a plain time."""
    sentence, is_timer = Sentence(after), opening.kind == "timer"
    start = _INTRODUCES_TIME.end(sentence) or int(is_timer and sentence.word(0) == "at")
    if sentence.word(0) in ("to", "4", "of") and not opening.is_noun:
        start = 0
    for first in dict.fromkeys((start, 0)):
        for end in range(min(len(sentence), first + _LONGEST_TIME), first, -1):
            words = sentence.typed(first, end)
            if is_timer and words.isdigit():
                words += " minutes"
            time = None if sentence.word(end - 1) in ("and", "please") else as_time(words)
            clauses = clauses_of(time) if time else []
            if not (time and clauses):
                continue
            if take_warnings(sentence.typed(first, min(len(sentence), end + 3))).phrase:
                return sentence.after(first)
            is_bare = (
                len(clauses) == 1
                and isinstance(clauses[0], At)
                and not is_marked(clauses[0].clocks[0])
            )
            if is_bare and not (sentence.word(end) in _ENDS_TIME or sentence.follows_mark(end)):
                break  # The "2" of "2 pills".
            if isinstance(clauses[0], At) and Sentence(time).word(0) not in _BEFORE_CLOCKS:
                time = f"at {time}"
            return after if first == 0 and time == words else time + sentence.after(end)
    return after


def _is_for_someone(after: str) -> bool:
    """As in "for my sister to call the vet"."""
    words = Sentence(after).words[:6]
    link = words.index("to") if "to" in words[2:5] else 0
    return words[:1] == ["for"] and bool(link) and not VERBS.isdisjoint(words[link + 1 : link + 2])
