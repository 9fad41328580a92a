"""The scoring of reports tells each way of going wrong from the others."""

from tests.understanding import doses

BOTH = {"wedL": None, "wedMam": None}


def test_each_verdict_can_be_earned():
    labelled = {
        doses.RIGHT: ("took both", BOTH),
        doses.ASKED: ("done", BOTH),
        doses.REFUSED: ("mmm", BOTH),
        doses.PARTLY: ("took the lisinopril", BOTH),
        doses.FALSELY_DONE: ("took both", {"wedL": None}),
        doses.WRONG: ("took the lisinopril at 8", {"wedL": "07:00"}),
    }
    cases = [
        {"s": "A", "text": text, "done": done, "undone": [], "snooze": None}
        for text, done in labelled.values()
    ]

    assert [verdict for _, verdict, _ in doses.score_all(cases)] == list(labelled)
