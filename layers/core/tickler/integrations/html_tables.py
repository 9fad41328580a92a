"""Tables that are not plain grids, which the Markdown writer would leave as raw HTML."""

from turbohtml import Document, Element, Text

# A few bytes of HTML can span millions of cells.
_MAX_ADDED_CELLS = 50_000


def simplify_tables(document: Document) -> None:
    """Merged cells are split, and a table whose rows still differ in length becomes lines."""
    room = _MAX_ADDED_CELLS
    for table in document.select("table"):
        sections = _children(table, "thead", "tbody", "tfoot")
        for section in sections:
            room = _split_merged([_cells(row) for row in _children(section, "tr")], room)
        rows = [row for section in sections for row in _children(section, "tr")]
        if len({len(_cells(row)) for row in rows} - {0}) > 1:
            table.replace_with(*_children(table, "caption"), *map(_line, rows))
    for cell in document.select("[colspan], [rowspan]"):
        cell.attrs.clear()


def _split_merged(rows: list[list[Element]], room: int) -> int:
    """Adds a cell at each place that a merged one covers. Returns how many more may be added."""
    covered: set[tuple[int, int]] = set()
    # A heading often spans far more columns than there are.
    widest = sum(sorted(map(len, rows))[-2:])
    for y, cells in enumerate(rows):
        x = 0
        for cell in cells:
            while (y, x) in covered:
                cell.insert_before(_cell("(as above)"))
                x += 1
            width, height = _span(cell, "colspan", widest), _span(cell, "rowspan", len(rows) - y)
            if (added := width * height - 1) > room:
                return 0
            room -= added
            for _ in range(width - 1):
                cell.insert_after(_cell("(as left)"))
            covered.update((y + dy, x + dx) for dy in range(1, height) for dx in range(width))
            x += width
        while cells and (y, x) in covered and isinstance(row := cells[0].parent, Element):
            row.append(_cell("(as above)"))
            x += 1
    return room


def _line(row: Element) -> Element:
    line = Element("div")
    for cell in _cells(row):
        for node in (Text(" | "), *cell.children):
            line.append(node)
    return line


def _cells(row: Element) -> list[Element]:
    return _children(row, "td", "th")


def _children(parent: Element, *tags: str) -> list[Element]:
    return [each for each in parent.children if isinstance(each, Element) and each.tag in tags]


def _span(cell: Element, name: str, most: int) -> int:
    digits = (cell.attr(name) or "").strip()[:6]
    return max(1, min(int(digits), most)) if digits.isdecimal() else 1


def _cell(text: str) -> Element:
    cell = Element("td")
    cell.set_text(text)
    return cell
