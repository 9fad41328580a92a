"""Removes reasoning tags, tool names and paths from a model's text, outside code and links."""

import re
from collections.abc import Collection

from tickler.agent.verbatim import CODE_AND_LINKS, edit_around

_CONTROL_CHARACTERS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_PRIVATE_TAG = re.compile(
    r"<(?P<closes>/?)(?:\w{1,12}:)?(?P<name>think|thinking|thought|reasoning|reflection|scratchpad"
    r"|function_calls|function_results|invoke|tool_call|tool_use|tool_result|system-reminder)"
    r"(?:\s[^<>]{0,200})?>",
    re.IGNORECASE,
)
_CONTROL_TOKEN = re.compile(
    r"(?:<\|[^<>|\s]{1,40}\|>|\[/?INST\]|<</?SYS>>|\[(?:SILENT|NO_REPLY)\]"
    r"|\b(?:NO_REPLY|HEARTBEAT_OK)\b|</?(?:answer|response|final|cite)(?: [^<>]{0,200})?>)"
)
# The transcript shows past deliveries with this label, and models copy what they see.
_JOB_LABEL = re.compile(
    r"\A(?:[\s*_⏰\ufe0f]*\[Background Job\](?:[*_]+(?!\w))?:?)+", re.IGNORECASE
)

_INSTALLED = r"/(?:var/(?:task|runtime|lang)|opt/python)/"
_PERSONAL = r"/(?:tmp|home|root|Users)/|[A-Z]:\\Users\\|~/\.\w"
_REST_OF_PATH = r"(?:[\w./\\@+~-]*[\w/])?(?::\d+)?"
_PATH = re.compile(rf"(?<![\w./~-])(?:file://)?(?:{_INSTALLED}|{_PERSONAL}){_REST_OF_PATH}")
_BLANK_LINES = re.compile(r"\n(?:[ \t]*\n){2,}")


def sanitise(text: str, tool_names: Collection[str]) -> str:
    # A tool called "search" must not take that word out of the language.
    names = "|".join(re.escape(name) for name in tool_names if not name.isalpha()) or "(?!)"
    tool = rf"(?:{names})(?![\w-])(?:\([^()\n]{{0,200}}\))?"

    def clean(prose: str) -> str:
        prose = _CONTROL_TOKEN.sub("", _drop_private_passages(prose))
        prose = _replace_tool_names(_JOB_LABEL.sub("", prose), tool)
        return _BLANK_LINES.sub("\n\n", _PATH.sub("a file", prose))

    def unwrap(code: re.Match[str]) -> str:
        """Drop the backticks around a tool's name or an installed path, so that it is cleaned."""
        ours = re.fullmatch(rf"`({tool}|{_INSTALLED}[^\s`]*)`", code[0])
        return ours[1] if ours else code[0]

    text = CODE_AND_LINKS.sub(unwrap, _CONTROL_CHARACTERS.sub("", text))
    return edit_around(CODE_AND_LINKS, text, clean).strip()


def _drop_private_passages(text: str) -> str:
    kept = []
    position = 0
    opened: re.Match[str] | None = None
    for tag in _PRIVATE_TAG.finditer(text):
        if opened is None:
            kept.append(text[position : tag.start()])
            position = tag.end()
            opened = None if tag["closes"] else tag
        elif tag["closes"] and tag["name"].lower() == opened["name"].lower():
            position, opened = tag.end(), None
    # A tag that is never closed starts a passage if it starts a line; otherwise it is a mention.
    if opened is None or text[: opened.start()].rpartition("\n")[2].strip():
        kept.append(_PRIVATE_TAG.sub("", text[position:]))
    return "".join(kept)


def _replace_tool_names(text: str, tool: str) -> str:
    def in_words(match: re.Match[str]) -> str:
        before = text[max(0, match.start() - 2) : match.start()]
        starts_sentence = before in ("", ". ", "! ", "? ") or before.endswith("\n")
        return "A tool" if starts_sentence else "a tool"

    text = re.sub(rf"(?m)^[ \t]*{tool}[ \t.]*$\n?", "", text)
    return re.sub(
        rf"(?<![\w-])(?:(?:[Tt]he|[Mm]y) )?{tool}(?: tool\b| function\b)?", in_words, text
    )
