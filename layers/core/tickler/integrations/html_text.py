"""HTML as the text that a visitor would see, with its links, tables, prices and choices."""

import re
from itertools import islice
from urllib.parse import urljoin

from turbohtml import Document, Element, Markdown, Node, Text

from tickler.integrations.html_tables import simplify_tables

_MARKDOWN = Markdown(
    inline=Markdown.Inline(strong="", emphasis=""),
    links=Markdown.Links(autolink=False),
    tables=Markdown.Tables(cell_blocks="text"),
    escaping=Markdown.Escaping(mode="none", asterisks=False, underscores=False),
)
# A long address would otherwise be copied into each of a great many relative links.
_MAX_LINK_CHARACTERS = 5_000_000
# Such as a day in a calendar, or a seat. Longer text says its own state.
_SHORT_LABEL = 20

_INVISIBLE = "script, style, template, svg, title, datalist, dialog:not([open])"
_TAB = "[role=tabpanel], .tab-pane"
_SHOWN_VALUE = (
    "input[value]:is([readonly], [disabled])"
    ":not([type=hidden], [type=password], [type=checkbox], [type=radio])"
)
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_HIDING_CLASSES = {"hidden", "hide", "is-hidden", "d-none"}
_SHOWN_ON_WIDER_SCREENS = re.compile(r"\b(?:sm|md|lg|xl)[:-]")
_UNAVAILABLE_CLASS = re.compile(
    r"(?:^|[ _-])(?<!not-)(?:disabled|unavailable|sold-?out|out-?of-?stock)(?: |$)", re.I
)
_STATE_CLASS = re.compile(
    r"(?:^|[ _-])((?:not-|no-)?(?:available|booked|reserved|in-?stock|cancell?ed))(?= |$)", re.I
)
_ICON_CLASS = re.compile(r"\b(?:fa|bi|icon|glyphicon)-(?!solid|regular|fw|lg|sm|\d)([a-z-]{1,30})")
_REFRESH = re.compile(r"\s*\d{1,2}\s*[;,]\s*url\s*=\s*['\"]?([^'\"]+)", re.I)
_CENTS_CLASS = re.compile(r"(?<![a-z])(?:cents?|fraction|decimals?)\b", re.I)

_RAISED = "\ue000"  # Private use: stands before raised digits until the text around them is known.
_CURRENCY = r"(?:[$£¥€₹₩₽₺]|\b(?:USD|EUR|GBP|CHF|kr|zł|Kč|lei)\b)"
_CENTS = re.compile(
    rf"({_CURRENCY} ?[\d,.]{{0,12}}\d) ?{_RAISED}(?=\d\d(?!\d))"
    rf"|([\d,.]{{0,12}}\d) ?{_RAISED}(?=\d\d ?{_CURRENCY})"
)
_CENTS_AFTER_CURRENCY = re.compile(rf"(?<=\d)( ?{_CURRENCY}) ?{_RAISED}(\d\d)(?!\d)")


def keep_visible(document: Document, url: str) -> None:
    """Remove what a visitor cannot see, and put into words what only its look would tell them."""
    base = document.select_one("base[href]")
    url = (base is not None and _absolute(url, base.attr("href") or "")) or url
    _name_pictures(document)
    _link_to_refresh(document)
    for tab in document.select(_TAB):  # It is one click away, and needs no request.
        tab.attrs.clear()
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
    simplify_tables(document)


def text_of(node: Node) -> str:
    text = _CENTS.sub(_with_decimal_mark, node.to_markdown(_MARKDOWN))
    text = _CENTS_AFTER_CURRENCY.sub(r",\2\1", text)
    text = re.sub(rf"(?<=[^\s.,]){_RAISED}", "^", text).replace(_RAISED, "")
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _name_pictures(document: Document) -> None:
    """A tick or a coloured dot may be all that a page says. In a table, any name is a clue."""
    for picture in document.select("svg, body :is(i, span, div, td, a):empty"):
        title = picture.select_one("title")
        name = picture.attr("aria-label") or picture.attr("title")
        name = name or (None if title is None else title.text)
        name = name or " ".join(each.text for each in picture.select("text"))
        if not name and picture.closest("td") is not None:
            name = " ".join(_ICON_CLASS.findall(picture.attr("class") or ""))
        if name and name.strip():
            if picture.tag == "svg":
                picture.replace_with(label := Element("span", _visibility(picture)))
                picture = label
            picture.set_text(f" ({name.strip()}) ")
    for image in document.select("td img[src]:not([alt])"):
        if not (source := image.attr("src") or "").startswith("data:"):
            image.attrs["alt"] = f"({source.partition('?')[0].rpartition('/')[2][:40]})"


def _visibility(element: Element) -> dict[str, str]:
    return {
        name: element.attr(name) or ""
        for name in ("hidden", "style", "class")
        if name in element.attrs
    }


def _link_to_refresh(document: Document) -> None:
    body = document.select_one("body")
    for meta in document.select("meta[http-equiv=refresh i]")[:1]:
        if body is not None and (target := _REFRESH.match(meta.attr("content") or "")):
            body.append(link := Element("a", {"href": target[1]}))
            link.set_text("this page leads on to")


def _separate_neighbours(document: Document) -> None:
    """Style sheets set these apart. Single characters are one word or number, animated."""
    for element in document.select("* + :is(span, a, label, time, data, s, del, ins)"):
        before = element.previous_sibling
        if isinstance(before, Element):
            left, right = before.text, element.text
            are_words = len(left) > 1 and len(right) > 1 and not {left[-1], right[0]} & {".", ","}
            are_numbers = (left + right).isdigit() and len(left + right) > 2
            if are_words or are_numbers or element.tag != "span":
                element.insert_before(Text(" "))


def _mark_raised_digits(document: Document) -> None:
    for element in document.select("sup, small, span[class], span + span + span"):
        if element.tag == "span" and not _may_be_cents(element):
            continue
        digits = element.text.strip()
        if digits.isdigit() and (element.tag == "sup" or len(digits) == 2):
            element.set_text(_RAISED + digits)


def _may_be_cents(span: Element) -> bool:
    """By its class, or as the last of three: a currency, a whole number and itself."""
    if _CENTS_CLASS.search(span.attr("class") or ""):
        return True
    nearest = islice((each for each in span.previous_siblings if isinstance(each, Element)), 2)
    before = [each.text.strip() for each in nearest]
    return (
        len(before) == 2
        and before[0].replace(",", "").isdigit()
        and bool(re.fullmatch(_CURRENCY, before[1]))
    )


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
        elif (state := _STATE_CLASS.search(classes)) and len(element.text) < _SHORT_LABEL:
            element.append(Text(f" ({state[1].lower()}) "))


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
    for box in document.select("input[checked]:is([type=checkbox], [type=radio])"):
        box.replace_with(Text(" (ticked) "))
    for field in document.select(_SHOWN_VALUE):
        field.replace_with(Text(f" {field.attr('value')} "))
    for bar in document.select("progress[value], meter[value]"):
        bar.replace_with(Text(f" ({bar.attr('value')} of {bar.attr('max') or 1}) "))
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
