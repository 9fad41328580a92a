import pytest

from tickler.chat.receipt_mark import unmarked

LOOK_ALIKES = [
    *("✅", "✔", "✔️", "☑️", "✓", "✅✅", "**✅**", ":white_check_mark:", "&#9989;", "&#x2705;"),
    *("[Saved]", "[saved]:", "(SAVED)", r"\[Saved\]", "**[Saved]**", "[*Saved*]", "`[Saved]`"),
    *("Saved:", "**Saved:**", "**Saved**:", "✅ [Saved] ✓"),
]


@pytest.mark.parametrize("mark", LOOK_ALIKES)
def test_no_line_opens_with_the_mark_or_anything_like_it(mark):
    for before in ("", "Right.\n\n", "- ", "> "):
        assert unmarked(f"{before}{mark} Oven at 5.") == f"{before}Oven at 5."


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("✅", ""),
        ("Erledigt! ✅", "Erledigt!"),
        ("**✅ Oven at 5**", "**Oven at 5**"),
        ("Pills ✅, drops ❌", "Pills OK, drops ❌"),
    ],
)
def test_a_tick_goes_and_leaves_the_meaning(written, sent):
    assert unmarked(written) == sent


@pytest.mark.parametrize(
    "text",
    ["Saved articles are under Library.", "You saved: $20.", "See [saved](https://a.example)."],
)
def test_the_word_saved_is_left_alone_elsewhere(text):
    assert unmarked(text) == text
