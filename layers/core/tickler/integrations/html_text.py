"""HTML as the text that a visitor would see, with its links, tables, prices and choices."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urljoin

import turbohtml
from turbohtml import Comment, Document, Element, Markdown, Node, Text

_MARKDOWN = Markdown(
    inline=Markdown.Inline(strong="", emphasis=""),
    links=Markdown.Links(autolink=False),
    tables=Markdown.Tables(cell_blocks="text"),
    escaping=Markdown.Escaping(mode="none", asterisks=False, underscores=False),
)
# A long address would otherwise be copied into each of a great many relative links.
_MAX_LINK_CHARACTERS = 5_000_000

_INVISIBLE = "script, style, template, svg, title, datalist, dialog:not([open])"
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_HIDING_CLASSES = {"hidden", "hide", "is-hidden", "d-none"}
_SHOWN_ON_WIDER_SCREENS = re.compile(r"\b(?:sm|md|lg|xl)[:-]")
_UNAVAILABLE_CLASS = re.compile(
    r"(?:^|[ _-])(?<!not-)(?:disabled|unavailable|sold-?out|out-?of-?stock)(?: |$)", re.I
)
_CENTS_CLASS = re.compile(r"(?<![a-z])(?:cents?|fraction|decimals?)\b", re.I)

_REACT_SEGMENT = re.compile(r"(.*)S(:[0-9a-f]+)")
_CONDITIONAL_SCRIPT = re.compile(r"\b(?:if|addEventListener|on[a-z]+|click|setTimeout)\s*[(=]|\?")

_RAISED = "\ue000"  # Private use: stands before raised digits until the text around them is known.
_CURRENCY = r"(?:[$£¥€₹₩₽₺]|\b(?:USD|EUR|GBP|CHF|kr|zł|Kč|lei)\b)"
_CENTS = re.compile(
    rf"({_CURRENCY} ?[\d,.]{{0,12}}\d) ?{_RAISED}(?=\d\d(?!\d))"
    rf"|([\d,.]{{0,12}}\d) ?{_RAISED}(?=\d\d ?{_CURRENCY})"
)


def parse(html: str) -> Document:
    """The page once a browser has put its streamed pieces in place."""
    document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
    by_id = {each.attr("id"): each for each in document.select("[id]")}
    for name, piece in by_id.items():
        if segment := _REACT_SEGMENT.fullmatch(name or ""):
            places = (by_id.get(f"{segment[1]}{kind}{segment[2]}") for kind in "BP")
            if (place := next((each for each in places if each is not None), None)) is not None:
                _fill(place, piece)
        elif name and (piece.tag == "template" or "hidden" in piece.attrs):
            _reveal_if_streamed(piece, name)
    for shadow in document.select("template[shadowrootmode]"):
        shadow.replace_with(*_content(shadow))
    return document


def keep_visible(document: Document, url: str) -> None:
    """Remove what a visitor cannot see, and put into words what only its look would tell them."""
    base = document.select_one("base[href]")
    url = (base is not None and _absolute(url, base.attr("href") or "")) or url
    document.remove(f"{_INVISIBLE}, [hidden]:not([hidden=until-found], html, body)")
    # A page that hides its whole body shows it again once it has loaded.
    for element in document.select("body [style]"):
        if _NOT_DISPLAYED.search(style := element.attr("style") or ""):
            element.extract()
        elif "line-through" in style:
            element.wrap_children(Element("del"))
    for image in document.select("img"):
        image.replace_with(Text(f" {image.attr('alt') or ''} "))
    _separate_neighbours(document)
    _mark_raised_digits(document)
    _mark_states(document)
    _spell_out_controls(document)
    _resolve_links(document, url)


def text_of(node: Node) -> str:
    text = _CENTS.sub(_with_decimal_mark, node.to_markdown(_MARKDOWN))
    text = re.sub(rf"(?<=[^\s.,]){_RAISED}", "^", text).replace(_RAISED, "")
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _fill(place: Element, piece: Element) -> None:
    """React marks a place with an empty template, and ends its placeholder with a comment."""
    if place.tag == "template" and "B:" in (place.attr("id") or ""):
        for node in list(_placeholder(place)):
            node.extract()
    with suppress(ValueError):  # The place is inside the piece, or was in another placeholder.
        place.replace_with(*piece.children)


def _placeholder(place: Element) -> Iterator[Node]:
    opening = place.previous_sibling
    depth = int(isinstance(opening, Comment) and opening.data.startswith("$"))
    for node in place.next_siblings:
        if depth and isinstance(node, Comment):
            depth += node.data.startswith("$") - (node.data == "/$")
        if not depth:
            return
        yield node


def _reveal_if_streamed(piece: Element, name: str) -> None:
    """Other frameworks too send a hidden piece, then at once a script that moves it into view."""
    script = next((each for each in piece.next_siblings if isinstance(each, Element)), None)
    code = script.text if script is not None and script.tag == "script" else ""
    if re.search(f"[\"'#]{re.escape(name)}[\"']", code) and not _CONDITIONAL_SCRIPT.search(code):
        piece.replace_with(Text(" "), *_content(piece), Text(" "))


def _content(element: Element) -> list[Node]:
    holder = element.children[0] if element.tag == "template" and element.children else element
    return list(holder.children)


def _separate_neighbours(document: Document) -> None:
    """Style sheets set these apart. Single characters are one word or number, animated."""
    for element in document.select("* + :is(span, a, label, time, data, s, del, ins)"):
        before = element.previous_sibling
        if isinstance(before, Element):
            left, right = before.text, element.text
            are_words = len(left) > 1 and len(right) > 1 and not {left[-1], right[0]} & {".", ","}
            if are_words or element.tag != "span":
                element.insert_before(Text(" "))


def _mark_raised_digits(document: Document) -> None:
    for element in document.select("sup, small, span[class]"):
        if element.tag == "span" and not _CENTS_CLASS.search(element.attr("class") or ""):
            continue
        digits = element.text.strip()
        if digits.isdigit() and (element.tag == "sup" or len(digits) == 2):
            element.set_text(_RAISED + digits)


def _with_decimal_mark(price: re.Match[str]) -> str:
    whole = price[1] or price[2]
    return whole + ("," if "." in whole else ".")


def _mark_states(document: Document) -> None:
    """A class is all that changes on many pages. Its style is not known, so the text is kept."""
    disabled = {each.attr("id") for each in document.select("input[disabled][id]")}
    for element in document.select("body :is([class], [aria-disabled], label)"):
        classes = element.attr("class") or ""
        if _HIDING_CLASSES & set(classes.split()) and not _SHOWN_ON_WIDER_SCREENS.search(classes):
            if element.text.strip():
                element.insert(0, Text(" (hidden: "))
                element.append(Text(") "))
        elif (
            _UNAVAILABLE_CLASS.search(classes)
            or element.attr("aria-disabled") == "true"
            or element.attr("for") in disabled
            or (element.tag == "label" and element.select_one("input[disabled]") is not None)
        ) and element.text.strip():
            element.append(Text(" (unavailable) "))


def _spell_out_controls(document: Document) -> None:
    for menu in document.select("select"):
        choices = map(_choice, menu.select("option"))
        menu.replace_with(Text(f" (choices: {'; '.join(choices)}) "))
    for stray in document.select("option"):
        stray.replace_with(Text(f" {_choice(stray)}; "))
    for button in document.select("button, input[type=submit], input[type=button]"):
        label = " ".join(button.stripped_strings) or button.attr("value")
        state = "disabled button" if button.matches(":disabled") else "button"
        label = label or button.attr("aria-label")
        button.replace_with(Text(f" ({state}: {label}) " if label else " "))
    for frame in document.select("iframe, frame"):
        link = Element("a", {"href": frame.attr("src") or "#"})
        link.set_text("embedded page" if frame.attr("src") else "")
        frame.replace_with(link)


def _choice(option: Element) -> str:
    return option.text.strip() + (" (unavailable)" if option.matches(":disabled") else "")


def _resolve_links(document: Document, url: str) -> None:
    room = _MAX_LINK_CHARACTERS
    for link in document.select("a[href]"):
        target = _absolute(url, link.attr("href") or "") if room > 0 else ""
        room -= len(target)
        link.attrs.clear()
        if target:
            link.attrs["href"] = target


def _absolute(base: str, href: str) -> str:
    """A link as an absolute URL, or empty if it is not to another web page."""
    try:
        url = urljoin(base, href.strip())
    except ValueError:
        return ""
    if href.startswith("#") or not url.startswith(("http://", "https://")):
        return ""
    return url.replace(" ", "%20")
