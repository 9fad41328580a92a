"""What a job's id, text and title may be."""

from tickler.domain.value import well_formed
from tickler.refusal import Refusal

MAX_PROMPT_LENGTH = 4000
MAX_TITLE_LENGTH = 60
# No letters or digits that look alike, and no vowels, so that an id is never a word.
ID_ALPHABET = "23456789bcdfghjkmnpqrstvwxz"
ID_LENGTH = 6


def plain_id(typed: str) -> str:
    """An id as it is stored. People copy it from a listing, brackets and all."""
    return typed.strip("[] \t\n").lower()


def looks_like_id(text: str) -> bool:
    return len(text) == ID_LENGTH and all(letter in ID_ALPHABET for letter in text)


def checked_prompt(prompt: str) -> str:
    """The text as it will be stored, or a refusal if it is empty or too long."""
    prompt = well_formed(prompt)
    if not prompt:
        raise Refusal("The text is empty. Say what the job is for.")
    if len(prompt) > MAX_PROMPT_LENGTH:
        raise Refusal(
            f"That text is too long: {len(prompt):,} characters, "
            f"and the limit is {MAX_PROMPT_LENGTH:,}."
        )
    return prompt


def checked_title(title: str) -> str | None:
    """The title as it will be stored, on one line. An empty one is none."""
    title = " ".join(well_formed(title).split())
    if len(title) > MAX_TITLE_LENGTH:
        raise Refusal(f"That title is too long: the limit is {MAX_TITLE_LENGTH} characters.")
    return title or None
