"""The parts of a text that no clean-up may touch, and a way to edit around them.

Every pattern here and in the rules must run in linear time: a model repeats what web pages say.
"""

import re
from collections.abc import Callable

# Unicode keeps these two for a program's own use.
_OPEN, PLACEHOLDER_END = "\ufdd0", "\ufdd1"
_PLACEHOLDER = re.compile(rf"{_OPEN}(\d+){PLACEHOLDER_END}")

_CODE = (
    r"(?P<fence>`{3,8}|^~{3,8})(?s:.*?)(?:(?P=fence)|\Z)",
    r"``.+?``",
    r"`[^`\n]+`",
    r"(?<=\n\n)(?:(?: {4}|\t).*\n?)+",
)
_LINKS = (
    r"\b(?:[Hh]ttps?://|www\.)[^\s<>]+",
    r"(?<![\w.+-])[\w.+-]+@\w[\w.-]*",
)
_QUOTATIONS = (
    r'(?<!\w)"[^"\n]*"',
    r"“[^“”]*”",
    r"«[^«»]*»",
    r"(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w))*['’](?!\w)",
    r"^ {0,3}>.*",
)


def _any_of(*patterns: str) -> re.Pattern[str]:
    # A marker that was in the text already is set aside too, so it cannot fake a placeholder.
    return re.compile("|".join((*patterns, _OPEN)), re.MULTILINE)


CODE_AND_LINKS = _any_of(*_CODE, *_LINKS)
CODE_LINKS_AND_QUOTATIONS = _any_of(*_CODE, *_LINKS, *_QUOTATIONS)


def edit_around(verbatim: re.Pattern[str], text: str, edit: Callable[[str], str]) -> str:
    """Edit a text in which each verbatim part is replaced by a placeholder, then put them back."""
    parts: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        parts.append(match[0])
        return f"{_OPEN}{len(parts) - 1}{PLACEHOLDER_END}"

    edited = edit(verbatim.sub(set_aside, text))
    return _PLACEHOLDER.sub(lambda match: parts[int(match[1])], edited)
