"""The words that reports are made of."""

from enum import Enum, auto

from tickler.english.word_patterns import Patterns


class Kind(Enum):
    # Verbs
    TOOK = auto()
    HAD = auto()
    """It has so many other uses that it needs a known object."""
    DONE = auto()
    DOWN = auto()
    """It is a verb only in the likes of "both down"."""
    MISSED = auto()
    NOT = auto()
    """A denial with no verb of its own, which may as well belong to a mute or a snooze."""
    EXCEPT = auto()
    SKIPPING = auto()
    AGAIN = auto()
    """It asks to be reminded again."""
    REMIND = auto()
    """The same, or else it asks for a new reminder."""
    # What they speak of
    NAME = auto()
    PILL = auto()
    PILLS = auto()
    ONE = auto()
    ONES = auto()
    IT = auto()
    THEM = auto()
    ALL = auto()
    REST = auto()
    COUNT = auto()
    VAGUE = auto()
    """An unknown word that describes a pill."""
    # When
    DAY = auto()
    PART = auto()
    CLOCK = auto()
    WAIT = auto()
    NOW = auto()
    EARLY = auto()
    SAME = auto()
    # The rest
    ASKING = auto()
    SUBJECT = auto()
    ARTICLE = auto()
    FROM = auto()
    ONLY = auto()
    TOO = auto()
    NO = auto()
    JOINT = auto()
    FILLER = auto()
    UNKNOWN = auto()


VERBS = {
    *(Kind.TOOK, Kind.HAD, Kind.DONE, Kind.DOWN, Kind.MISSED, Kind.NOT, Kind.EXCEPT),
    *(Kind.SKIPPING, Kind.AGAIN),
}
NOUNS = {Kind.NAME, Kind.PILL, Kind.PILLS, Kind.ONE, Kind.ONES}
THINGS = {*NOUNS, Kind.IT, Kind.THEM, Kind.ALL, Kind.REST, Kind.COUNT, Kind.VAGUE}
TIMES = {Kind.DAY, Kind.PART, Kind.CLOCK, Kind.WAIT}

_ALERT = "text|ping|nudge|buzz|ask|tell|message|alert|poke|bug|try|remember"
_LINES = {
    Kind.ASKING: """
        did|have|had|do|should|shall|can|could|am|was|would|will|havent|didnt|must i|we
        did|have|do? you
        that i|id had?
        if|whether|what|unless|until|think|thought|sure|wish|hope|guess that? i|ive|id|we
    """,
    Kind.TOOK: """
        took|swallowed|popped|downed|injected
        did actually? take|have
        taking|takin|having|swallowing
    """,
    Kind.HAD: "had|did|got|finished|gave|meant|completed\ndone with|w",
    Kind.DONE: "as? done|taken|given|complete|sorted|all_set|down_the_hatch",
    Kind.DOWN: "down|in|gone|went_down|gone_down|down_me",
    Kind.MISSED: """
        didnt|did_not|havent|have_not|never|not actually|really|even|yet? take|taken|took|have|had
        didnt|did_not|havent|have_not|never|not actually|really|even|yet? do|done
        wasnt|werent|isnt|arent|hasnt_been|has_not_been taken
        couldnt|could_not|forgot_to take|do|have
        as missed|skipped
        missed|forgot|forgotten|skipped|left_out|none|neither
        ran|run? out of
    """,
    Kind.NOT: "didnt|did_not|havent|have_not|not",
    Kind.EXCEPT: "except|apart_from|other_than for?",
    Kind.SKIPPING: """
        skipping|skippin|holding|leaving_out
        not|wont_be|will_not_be taking|takin|having|doing
        wont|will_not|cant|cannot|not_gonna|not_going_to take|have
        gonna|going_to|will|ill|decided_to|told_me_to|said_to skip|miss|hold
        will|ill? have_to|had_to skip|miss|hold
    """,
    Kind.AGAIN: f"""
        {_ALERT}|remind me? again|back about|of?
        give me|us a_nudge|a_shout|a_buzz|another?
        gimme|try_me|hit_me_up|hit_me_back|hmu
        send me? another reminder|text|one
        ill|will|i_will|gonna take|do|have
    """,
    Kind.REMIND: f"{_ALERT}|remind me about|of|for?",
    Kind.NO: "no",
    Kind.PILL: "pill|pil|tablet|tab|capsule|med|dose|shot|injection",
    Kind.PILLS: """
        pills|pils|tablets|tabs|capsules|meds|medicine|medicines|medication|medications|doses
    """,
    Kind.ONE: "one",
    Kind.ONES: "ones",
    Kind.IT: "it|that|this|mine|its|thats|last_one",
    Kind.THEM: "them|em|those|these|they|theyre",
    Kind.ALL: "all|everything|everythings|anything|any|the_lot|the_whole_lot|every_one",
    Kind.REST: "other|others|rest|remaining|else",
    Kind.NOW: "now|just_now|right_now|rn|just|just_this_minute",
    Kind.EARLY: "a? bit|little|day? early|ahead_of_time|in_advance",
    Kind.SAME: "at? the? same time as_the_others?\nsame|that_day",
    Kind.SUBJECT: "i|ive|im|we|weve|i_am",
    Kind.ARTICLE: "the|my|me",
    Kind.FROM: "from|for",
    Kind.ONLY: "only",
    Kind.TOO: "too|also|as_well|aswell|again|btw|by_the_way",
    Kind.JOINT: """
        and|&|n|plus|then|so|but|though|tho|or|because|cos|cuz|coz|bc|incl|including|along_with
    """,
    Kind.FILLER: """
        yes|ok|oh|ah|oops|whoops|sorry|sry|actually|wait|hi|hey|hello|um|lol|haha|fyi|mark|record
        thanks|thank_you|please|dear|love|mate|x|xx|already|finally|definitely|yet|still|earlier
        is|are|was|were|has|have|been|of|safely|precisely|exactly|sharp|completely|totally
        care_of|on_time|as_usual|after_all|told_you|running_late|slept_in|up_early
        can|could|would|will you
        really|truly|very|went_ahead|along_with_it|with_it
        there_is|theres? no_need_to|you_dont_need_to remind|text me
        a? bit|little|day? late
        just? forgot|forgotten|meant to tell|say|text|reply|answer|confirm|log you|it|back? that?
        didnt|never reply|replied|text|texted|answer|answered|tell_you
        was out|busy|driving|asleep|sleeping|at_work|in_a_meeting
        home|back|up now
        almost|nearly forgot
        not just? now
        so far
        pal|buddy|bud|dude|bro|hun|pet|tbh|together|for_real|an_all|all_good|bye|gn|goodnight
        good|night night|morning
    """,
    # Word by word, these would read as a miss and as a verb's particle.
    Kind.UNKNOWN: """
        didnt|did_not|havent|have_not|never miss|missed|forget|forgotten|forgot
        off to
    """,
}
VOCABULARY = {kind: Patterns(lines) for kind, lines in _LINES.items()}
