"""The SMS alphabet. One character outside it more than doubles the segments that are billed."""

from math import ceil

from tickler.channels.markup import utf16_length

_BASIC = frozenset(
    "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?"
    "¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
)
_DOUBLE = frozenset("\f^{}\\[]~|€")
_ALPHABET = _BASIC | _DOUBLE
_LOOKALIKES = {
    "'": "‘’‚‛′ʼ´",
    '"': "“”„‟″«»",
    "-": "‐‑‒–—―−•◦·",
    "...": "…",
    "->": "→",
    "x": "×",
    " ": "\t\u00a0\u2002\u2003\u2007\u2009\u200a\u202f",
    "": "\u00ad\u200b\u2060\ufeff",
}
_SWAPS = {ord(fancy): plain for plain, fancies in _LOOKALIKES.items() for fancy in fancies}


def simplify(text: str) -> str:
    return text.translate(_SWAPS)


def segments(text: str) -> int:
    if set(text) <= _ALPHABET:
        units, alone, joined = len(text) + sum(map(text.count, _DOUBLE)), 160, 153
    else:
        units, alone, joined = utf16_length(text), 70, 67
    return 1 if units <= alone else ceil(units / joined)
