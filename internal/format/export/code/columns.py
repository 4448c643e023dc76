import collections
import itertools
import math
import re

from helpers import UNREAD, attribute, own_text, text

PLACED = collections.namedtuple("Placed", "element row start end below words", defaults=[""])


def is_cell(element):
    return element.tag in ("td", "th") or element.get("role") in ("cell", "gridcell", "columnheader", "rowheader")


def is_row(element):
    return element.tag == "tr" or element.get("role") == "row"


def is_table(element):
    return element.tag == "table" or element.get("role") in ("table", "grid", "treegrid")


def rows_of(table):
    """A table's rows, without those of tables inside it."""
    return [row for child in table.iterchildren("*") for row in ([child] if is_row(child) else [] if is_table(child) else rows_of(child))]


def cells_of(row):
    return [cell for child in row.iterchildren("*") for cell in ([child] if is_cell(child) else [] if is_table(child) else cells_of(child))]


def count(cell, name):
    value = (cell.get(name) or cell.get("aria-" + name, "")).strip()
    return int(value) if re.fullmatch("[0-9]{1,18}", value) else None


def colspan(cell):
    return min(count(cell, "colspan") or 1, 1000)


def rowspan(cell):
    return math.inf if count(cell, "rowspan") == 0 else count(cell, "rowspan") or 1


def has_text(element):
    return bool(element.xpath("string()").strip())


def has_letter(s):
    return any(map(str.isalpha, s))


def is_number(s):
    return bool(re.search(r"\d", s)) and not has_letter(s)


def trim_signs(s):
    """Takes out sort arrows and the characters of icon fonts."""
    arrows = r"\u2190-\u21ff\u2303\u2304\u23f4-\u23f7\u25b2-\u25c4\u2b00-\u2b0d\u2b60-\u2bc8\U0001f53c\U0001f53d"
    return re.sub(rf"[\s{arrows}\ufe0e\ufe0f\ue000-\uf8ff]+", " ", s).strip()


def header_text(cell):
    """A header's words, without icons, filters and notes for screen readers."""
    wordless = cell.xpath(".//*[self::svg or self::select or @role='img' or @role='tooltip' or @role='menu']")
    order = cell.get("aria-sort") or "none"
    extras = [
        part for part in cell.iterdescendants("*")
        if part.get("aria-hidden") == "true" or part.get("hidden") is not None
        or re.search("(?i)icon|symbols|sr-only|hidden", part.get("class", ""))
        or "sort" in part.get("class", "").lower() and not has_letter(text(part))
        or order != "none" and order in own_text(part).lower()
    ]
    return trim_signs(text(cell, wordless + extras)) or trim_signs(text(cell, wordless))


def table_at_start(node, levels):
    """A list of the table that a node is, or has among its first descendants."""
    if not isinstance(getattr(node, "tag", None), str):
        return []
    if is_table(node):
        return [node]
    children = node.xpath("node()[position() <= 6]") if levels else ()
    return [table for child in children for table in table_at_start(child, levels - 1)][:1]


def is_declared_header(row):
    return row.getparent().tag == "thead" or any(cell.get("role") == "columnheader" for cell in cells_of(row))


def is_of_headings(row):
    cells = cells_of(row)
    heads = [cell for cell in cells if cell.tag == "th" and cell.get("scope") != "row"]
    return all(cell in heads or not has_text(cell) for cell in cells) and (len(heads) > 1 or any(cell in heads for cell in cells[-1:]))


def is_marked(row):
    """Whether a row is called a header, or each of its texts is so called or bold."""
    def called(element):
        words = re.split(r"[\W\d_]|(?<=[a-z])(?=[A-Z])", attribute(element, "class"))
        return any(re.fullmatch("(?i)head(ers?|ings?)?|hdr|thead", word) for word in words)
    def bold(element):
        if element.tag in ("b", "strong", "th") or "bold" in element.get("style", ""):
            return True
        return not "".join(element.xpath("text()")).strip() and all(map(bold, element.iterchildren("*")))
    cells = [cell for cell in cells_of(row) if has_text(cell)]
    return called(row) or len(cells) > 1 and all(called(cell) or bold(cell) for cell in cells)


def stands_out(row, below):
    """Whether a row of ordinary cells is marked as a header, or has words over two columns of numbers."""
    if not below or any(table_at_start(cell, 2) for cell in cells_of(row)):
        return False
    texts = [text(cell) for cell in cells_of(row)]
    if not has_letter("".join(texts)) or any(len(s.encode()) > 60 or s.endswith(":") and len(texts) == 2 for s in texts):
        return False
    if is_marked(row):
        has_amount = any(is_number(s) and not re.fullmatch("[0-9]{4}", s) for s in texts)
        return not has_amount and not all(is_marked(other) for other in below[:2])
    alike = [cells for other in below if len(cells := cells_of(other)) == len(texts)]
    numbers = [sum(not table_at_start(cell, 2) and is_number(text(cell)) for cell in column) for column in zip(*alike, strict=True)]
    atop = {s for s, n in zip(texts, numbers, strict=False) if has_letter(s) and n >= max(2, 0.75 * len(below))}
    return not re.search(r"\d", "".join(texts)) and len(atop) > 1


def header_rows(table):
    """The rows at the top of a table that name its columns, and any title above them."""
    top = rows_of(table)[:12]
    declared = list(itertools.takewhile(is_declared_header, top))
    first = next((i for i, row in enumerate(top) if len(cells_of(row)) > 1), None)
    if first is None:
        return top[:1] if len(top) > 1 and is_of_headings(top[0]) else declared
    end = first + 1
    if first < len(declared) or first > 2 or not is_of_headings(top[first]) and not stands_out(top[first], top[end:]):
        return declared
    while (
        end < len(top) and len(cells_of(top[end])) > 1
        and any(colspan(cell) > 1 or rowspan(cell) > 1 for cell in cells_of(top[end - 1]))
        and (is_of_headings(top[end]) or is_marked(top[first]) and stands_out(top[end], top[end + 1 :]))
    ):
        end += 1
    return top[:end]


def detached_header_rows(table):
    """The rows of a table that is all header and stands just before this one."""
    for outer in (table, *table.iterancestors())[:4]:
        for node in reversed(outer.xpath("preceding-sibling::node()[position() <= 8]")):
            for other in table_at_start(node, 4):
                rows = rows_of(other)
                return rows if len(rows) <= 12 and all(is_declared_header(row) or is_of_headings(row) for row in rows) else []
            if isinstance(getattr(node, "tag", None), str) and node.tag not in UNREAD and has_text(node):
                return []
    return []


def previous_row(row):
    return next((other for other in row.itersiblings("*", preceding=True) if is_row(other)), None)


def lay_out(rows, width):
    """Each row's cells and their columns, with those that reach into it from above. None reaches into a full row."""
    placed = {}
    for row in rows:
        own, cells, at = cells_of(row), [], 0
        above = placed.get(previous_row(row), []) if sum(colspan(cell) for cell in own) < width else []
        above = [cell._replace(below=cell.below - 1) for cell in above if cell.below > 0]
        for element in own:
            while above and above[0].start <= at:
                cells.append(above.pop(0))
                at = max(at, cells[-1].end)
            index = count(element, "aria-colindex")
            start = index - 1 if index and index <= 1000 else at
            at = start + colspan(element)
            cells.append(PLACED(element, row, start, at, rowspan(element) - 1))
        placed[row] = sorted(cells + above, key=lambda cell: cell.start)
    return placed


def covers(outer, inner):
    return outer.start <= inner.start and inner.end <= outer.end


def find_column(headers, name):
    """The column that alone has a name, as "Sales / Q1" or else as "Q1"."""
    columns, name = {}, trim_signs(name).lower()
    for header in headers:
        over = [other for other in headers if covers(other, header)]
        if covers(header, over[-1]) and all(covers(other, header) for other in headers if covers(header, other)):
            columns.setdefault(header.start, (over[-1], " / ".join(s for s, _ in itertools.groupby(other.words for other in over))))
    named = [column for column, full in columns.values() if full.lower() == name]
    named = named or [column for column, _ in columns.values() if column.words.lower() == name]
    return named[0] if len(named) == 1 else None


def column_cells(table, name):
    """A table's cells of data under a header."""
    top = header_rows(table) or detached_header_rows(table)
    heads = [cell for row, cells in lay_out(top, math.inf).items() for cell in cells if cell.row is row]
    width = max((cell.end if cell.start else 1 for cell in heads), default=0)
    headers = [cell._replace(words=s) for cell in heads if (s := header_text(cell.element)) and (cell.start or not cell.end >= width > 1)]
    column = find_column(headers, name)
    for row, cells in lay_out(rows_of(table) if column else (), width).items():
        cell, group = next((other for other in cells if covers(other, column)), None), row.getparent().tag
        is_header = row in top or group == "thead" or row.get("aria-hidden") == "true" and previous_row(row) is None
        if is_header or not cell or cell.row is not row:
            continue
        if not covers(column, cell):  # a wider cell may be a heading, a note or the label of a total
            alone = not any(other is not cell and has_text(other.element) for other in cells)
            if alone or group == "tfoot" or cell.start == 0 < column.start:
                continue
        texts = [s for other in cells_of(row) if (s := text(other))] if text(cell.element).split(" ")[0] in column.words else []
        repeats_header = len(texts) > 1 and {trim_signs(s) for s in texts} <= {header.words for header in headers}
        if not repeats_header:
            yield cell.element


def in_column(nodes, name):
    """The nodes that stand in the column with this header."""
    tables = {outer for node in nodes for outer in node.root.iterancestors() if is_table(outer)}
    cells = {cell for table in tables for cell in column_cells(table, name)}
    return [node for node in nodes if not cells.isdisjoint((node.root, *node.root.iterancestors()))]
