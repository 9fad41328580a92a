"""The errors whose messages are written for the person who asked."""


class Refusal(Exception):
    """Nothing was done. The message says why."""


class NotUnderstood(Refusal):
    """A refusal that may only be a matter of wording, which a model could get past."""
