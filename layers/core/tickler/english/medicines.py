"""Telling which reminders are for medicines, and what else people call those."""

import re
from collections.abc import Sequence

from tickler.domain.job import Job
from tickler.english.word_patterns import Patterns, Sentence

AMOUNT = re.compile(r"\b\d+(?:\.\d+)? ?(?:mc?g|ml|units?|tab(?:let)?s?|pills?|drops?)\b", re.I)

# Generic drug names end in a stem for their class. The whole words are common brands.
_CLASSES = {
    "steroid|steroids|steriod|cortisone": "sone|olone|medrol",
    "antibiotic|antibiotics": "cillin|mycin|cycline|floxacin|augmentin",
    "statin": "statin|lipitor|crestor",
    "cholesterol": "statin|lipitor|crestor",
    "bp|blood_pressure|pressure|heart": "pril|olol|sartan|dipine|thiazide|norvasc",
    "diabetes|diabetic|sugar|blood_sugar": "formin|gliflozin|gliptin|glutide|ozempic|jardiance",
    "thyroid": "thyroxine|synthroid",
    "water": "semide|thiazide|lasix",
    "thinner|blood_thinner": "farin|xaban|dogrel|eliquis|xarelto|coumadin",
    "stomach|reflux": "prazole",
    "bone|bones": "dronate|fosamax",
    "antidepressant": "oxetine|pram|traline",
    "painkiller": "pentin|profen|spirin|cetamol|tylenol",
}
_NICKNAMES = [
    (Patterns(words), re.compile(rf"(?:{stem})\b", re.I)) for words, stem in _CLASSES.items()
]
_NOUNS = Patterns(
    "steroid|steroids|steriod|cortisone|antibiotic|antibiotics|statin|thinner|blood_thinner|antidepressant"
)
_PILL = Patterns("pill|pills|tablet|tablets|tab|med|meds|medicine|medication|one|ones")
_LISTING = Patterns("and|& the|my?")
_DRUG = re.compile(rf"(?:{'|'.join(_CLASSES.values())}|trexate)\b", re.I)
_FORMS = Patterns("""
    pill|pills|tablet|tablets|med|meds|medicine|medicines|medication|medications|dose
    insulin|inhaler|injection|drops|vitamin|vitamins|antibiotic|antibiotics
""")
_TAKING = Patterns("take|taking")
_TAKING_IT = re.compile(r"take (?:my |your )?(?!out\b|a\b|the\b)\w+(?: \w)?", re.I)
_ERRANDS = Patterns("refill|order|reorder|buy|collect|pick_up|renew|fill|call|ask|get|pack")


def may_be_a_dose(text: str) -> bool:
    """Whether it is needed every time, so that one "done" must not end its series."""
    return _TAKING.occurs_in(Sentence(text)) or _names_medicine(text)


def is_medicine(job: Job) -> bool:
    """Whether "my pills" can mean it. Taking the bins out and ordering pills are not doses."""
    text = job.prompt
    is_dose = job.schedule.has_steps or _names_medicine(text) or _TAKING_IT.fullmatch(text)
    return job.kind == "reminder" and bool(is_dose) and not _ERRANDS.end(Sentence(text))


def nicknamed(
    jobs: Sequence[Job], sentence: Sentence, start: int
) -> tuple[int, tuple[Job, ...]] | None:
    """Where "steroid" or the "blood pressure" of "blood pressure pill" ends, and its jobs."""
    for words, drug in _NICKNAMES:
        if end := words.end(sentence, start):
            following = _LISTING.end(sentence, end)
            is_listed = following and nicknamed(jobs, sentence, following)
            is_noun = _NOUNS.end(sentence, start) or _PILL.end(sentence, end) or is_listed
            found = tuple(job for job in jobs if drug.search(job.prompt) and is_medicine(job))
            return (end, found) if found and is_noun else None
    return None


def _names_medicine(text: str) -> bool:
    return _FORMS.occurs_in(Sentence(text)) or bool(AMOUNT.search(text) or _DRUG.search(text))
