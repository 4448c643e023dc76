import html
import json
import re
import urllib.parse

import scrapy

BLOCK = {
    "address", "article", "aside", "blockquote", "body", "br", "button", "caption", "center", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5",
    "h6", "header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol", "option", "p", "pre", "section",
    "select", "summary", "table", "td", "textarea", "th", "title", "tr", "ul",
}

UNREAD = {"script", "style", "template", "noscript", "iframe", "noembed", "noframes"}


def document(response):
    """The page without the elements that a browser keeps out of it."""
    page = scrapy.Selector(text=response.text, type="html")
    for element in page.root.xpath("//template | //noscript"):
        for inner in element.xpath("self::noscript/descendant::img[1]"):
            element.set("data-fallback", scrapy.Selector(root=inner, type="html").get())
        del element[:]
    return page


def with_tbody(page):
    """Adds the tbody elements that a browser would."""
    for row in page.root.xpath("//table/tr"):
        body = row.getprevious()
        if body is None or not body.get("data-implied"):
            body = row.makeelement("tbody", {"data-implied": "yes"})
            row.addprevious(body)
        body.append(row)
        while (other := body.getnext()) is not None and other.tag not in ("thead", "tbody", "tfoot", "caption", "tr"):
            body.append(other)
    return page


def collapse(s):
    return re.sub(r"^[\s\u200b\ufeff]+|[\s\u200b\ufeff]+$", "", re.sub(r"[ \t\n\r\f]+", " ", s))


def evaluate(page, path, read):
    """The values of an XPath, which may find elements, texts or attributes, or compute one."""
    found = page.root.xpath(path)
    if not isinstance(found, list):
        found = [page.root.xpath(f"string({path})")]
    return [value for node in found if (value := collapse(node) if isinstance(node, str) else read(node))]


def text(element, omitted=()):
    """The text as a reader sees it: a space between blocks, and no scripts."""
    def inner(parent):
        yield parent.text or ""
        for child in parent:
            gap = " " if child.tag in BLOCK else ""
            read = isinstance(child.tag, str) and child.tag not in UNREAD and child not in omitted
            yield from (gap, *(inner(child) if read else ()), gap, child.tail or "")
    return collapse("".join(inner(element)))


def own_text(element):
    tails = ((" " if child.tag in BLOCK else "") + (child.tail or "") for child in element)
    return collapse((element.text or "") + "".join(tails))


def following_text(element):
    found = element.tail or ""
    while (element := element.getnext()) is not None and not isinstance(element.tag, str):
        found += element.tail or ""
    return collapse(found)


def lines(element):
    def inner(parent):
        newline = "\n" if parent.xpath("ancestor-or-self::pre | ancestor-or-self::textarea") else " "
        yield (parent.text or "").replace("\n", newline)
        for child in parent:
            if isinstance(child.tag, str) and child.tag not in UNREAD:
                gap = "\n" if child.tag in BLOCK else ""
                yield from (gap, *inner(child), gap)
            yield (child.tail or "").replace("\n", newline)
    return [collapse(line) for line in "".join(inner(element)).split("\n")]


def attribute(element, name):
    return collapse(element.get(name, ""))


def strikes(element):
    return (
        element.tag in ("del", "s", "strike")
        or re.search(r"(?i)text-decoration(-line)?\s*:[^;]*line-through", element.get("style", ""))
        or re.search(r"(^|\s)(text-decoration-)?line-through(\s|$)", element.get("class", ""))
    )


def with_struck(element, omitted):
    return omitted + [part for part in element.iterdescendants("*") if strikes(part)]


def unless_struck(element, value):
    return "" if any(strikes(outer) for outer in (element, *element.iterancestors())) else value


def text_with_cents(element, omitted, mark):
    """Two digits in an element of their own, after a whole number, are its cents."""
    def write(found, parent):
        found += parent.text or ""
        for child in parent:
            gap = " " if child.tag in BLOCK else ""
            if isinstance(child.tag, str) and child.tag not in UNREAD and child not in omitted:
                whole = re.search(r"[0-9]$", collapse(found)) and not re.search(r"\d[.,]\d\d?$", collapse(found))
                cents = child.tag not in ("td", "th", "li") and re.fullmatch(r"(?a)\d\d\D{0,4}", collapse(child.text or ""))
                found = collapse(found) + mark + text(child) if whole and cents else write(found + gap, child)
            found += gap + (child.tail or "")
        return found
    return collapse(write("", element))


def is_box(element):
    return element.tag == "input" and element.get("type", "").lower() in ("checkbox", "radio")


def checked(element):
    if not is_box(element):
        return element.get("aria-checked") or element.get("aria-selected") or element.get("aria-pressed", "")
    if element.get("checked") is None:
        return "false"
    later = element.xpath("following::input[@checked][@name = $name]", name=element.get("name", ""))
    form = element.xpath("ancestor::form[1]")
    replaced = element.get("type").lower() == "radio" and any(box.xpath("ancestor::form[1]") == form for box in later)
    return "false" if replaced else "true"


def control_values(element):
    """What a control shows: a field's text, or the labels of what is chosen. A password has none."""
    if element.tag == "select":
        chosen = element.xpath(".//option[@selected]")
        if element.get("multiple") is None:
            first = element.xpath("self::*[not(@size > 1)]//option[not(@disabled or parent::optgroup[@disabled])]")[:1]
            chosen = chosen[-1:] or first
        return [attribute(option, "label") or text(option) for option in chosen]
    if is_box(element) and checked(element) == "true":
        labels = element.xpath("//label[@for = $id][$id]", id=element.get("id", "")) or element.xpath("ancestor::label[1]")
        label = text(labels[0]) if labels else ""
        return [label or attribute(element, "aria-label") or following_text(element) or attribute(element, "value")]
    if element.tag in ("input", "textarea"):
        kind = element.get("type", "") + " " + element.get("autocomplete", "")
        if is_box(element) or re.search("(?i)password|one-time-code|cc-number|cc-csc", kind):
            return []
        return [text(element) if element.tag == "textarea" else attribute(element, "value")]
    marked = re.search(r"(^|\s|\bis-|--)(selected|checked|chosen|active)(\s|$)", element.get("class", ""))
    if marked or checked(element) == "true":
        return [text(element) or attribute(element, "aria-label") or attribute(element, "title")]
    return []


def usable(address):
    return "" if re.search(r"^data:|\{|^about:blank$", collapse(address)) else collapse(address)


def url_in(style):
    found = re.findall(r"""(?i)url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))""", style)
    return next(filter(None, (usable("".join(groups)) for groups in found)), "")


def widest_of(elements):
    widest, most = "", 0
    for element in elements:
        srcset = element.get("data-srcset") or element.get("data-lazy-srcset") or element.get("srcset", "")
        for address, size in re.findall(r"([^\s,]\S*[^\s,]|[^\s,])(?:\s+(\d*\.?\d+)[wx])?\s*(?:,|$)", srcset):
            if usable(address) and float(size or 1) > most:
                widest, most = address, float(size or 1)
    return widest


def image(element, widest):
    """The address of the picture that an element shows, or will once it has loaded."""
    if element.tag in ("noscript", "picture"):
        inner = element.xpath(".//img") or scrapy.Selector(text=element.get("data-fallback", "")).root.xpath("//img")
        return image(inner[0], widest) if inner else ""
    largest = widest_of([element]) or widest_of(element.xpath("self::img/ancestor::picture//source"))
    lazy = (element.get("data-" + name, "") for name in ("src", "lazy-src", "lazy", "original", "bg", "background-image"))
    stated = widest and largest or next(filter(None, (url_in(value) or usable(value) for value in lazy)), "")
    background, src = url_in(element.get("style", "")), usable(element.get("src", ""))
    if stated or element.tag not in ("img", "source"):
        return stated or background
    names = r"blank|gr[ae]y|spacer|pixel|1x1|transparent|loading|loader|spinner|lazy[\w-]*|[\w-]*placeholder[\w-]*"
    if src and not re.search(rf"(?i)(^|/)({names})\.\w+(\?|$)", src):
        return src
    for name, value in element.items():
        if name.startswith("data-") and re.fullmatch(r"(?i)[^\s{]+\.(jpe?g|png|webp|avif|gif|svg)(\?\S*)?", value):
            return value
    fallback = element.xpath("following-sibling::*[1]/self::noscript")
    return largest or fallback and image(fallback[0], widest) or background or src


def parse_json(source):
    """Numbers stay as written, an object is a tuple of pairs, and code around the JSON does no harm."""
    source = re.sub(r"^[^{\[]*(?=[{\[])", "", source)
    tokens = re.findall(r'"(?:[^"\\]|\\.)*"|[{}\[\]]|[^\s{}\[\]",:]+', source)[::-1]
    def value():
        token, items = tokens.pop() if tokens else "null", []
        if token[0] == '"':
            return re.sub(r'(?:\\(?:u[\da-fA-F]{4}|["\\/bfnrt]))+', lambda m: json.loads(f'"{m[0]}"'), token[1:-1])
        if token not in ("{", "["):
            return None if token == "null" else token
        while tokens and tokens[-1] not in ("}", "]"):
            items.append((value(), value()) if token == "{" else value())
        del tokens[-1:]
        return tuple(items) if token == "{" else items
    return value()


def follow(at, keys):
    if isinstance(at, list):
        if keys and keys[0].isdecimal():
            at, keys = at[int(keys[0]) :][:1], keys[1:]
        return [value for item in at for value in follow(item, keys)]
    if not isinstance(at, tuple) or not keys:
        return [at] if isinstance(at, str) and not keys else []
    name, is_test, want = keys[0].partition("=")
    if is_test and want in follow(at, [name]):
        return follow(at, keys[1:])
    return [value for key, item in at if keys[0] in ("*", key) for value in follow(item, keys[1:])]


def of_type(at, name):
    if isinstance(at, tuple):
        return [at] if name in follow(at, ["@type"]) else of_type([item for _, item in at], name)
    return [found for item in at for found in of_type(item, name)] if isinstance(at, list) else []


def from_json(element, sources, path):
    keys = [re.sub(r"(?s)\\(.)", r"\1", key) for key in re.findall(r"(?s)((?:\\.|[^.])*)\.", path + ".")]
    starts = [parse_json(source) for source in sources]
    if re.match("@[A-Z]", keys[0]):
        starts = of_type(starts, keys.pop(0)[1:])
    decode = html.unescape if "ld+json" in element.get("type", "") else str
    return [collapse(decode(value)) for at in starts for value in follow(at, keys)]


def after(s, marker):
    return "".join(re.split(marker, s, maxsplit=1)[1:])


def before(s, marker):
    return re.split(marker, s, maxsplit=1)[0]


def search(s, pattern):
    found = re.search(pattern, s)
    return next(filter(None, found.groups() or [found[0]]), "").strip() if found else ""


def absolute(link, response):
    if not link or re.match(r"(?!https?:)[a-z][a-z\d+.-]*:", link, re.IGNORECASE):
        return link
    site, path, query, fragment = re.match(r"(?i)((?:https?:)?//[^/?#]*)?([^?#]*)([^#]*)(.*)", link).groups("")
    path, fragment = (urllib.parse.quote(part, safe="%/:@!$&'()*+,;=[]?#") for part in (path, fragment))
    query = urllib.parse.quote(query.encode(response.encoding, "xmlcharrefreplace"), safe="%/:@!$&()*+,;=[]?^`{|}\\")
    if site:
        site, path = site if "@" in site else site.lower(), path or "/"
    try:
        return response.urljoin(site + path + query + fragment)
    except ValueError:
        return link


def extend(owners, starts):
    """Gives the siblings after each start what that has, up to one that has its own."""
    for start in starts:
        for element in start.itersiblings():
            if element in owners:
                break
            owners[element] = owners[start]


def nearest(owners, element):
    return next((owners[up] for up in (element, *element.iterancestors()) if up in owners), None)


def headings(rows, matches):
    """A heading rules the rows after it, up to the next one or the end of its section."""
    holders, ruled = {up for row in rows for up in row.iterancestors()}, {}
    for element, value in matches:
        path = (element, *element.iterancestors())
        ruled[next((up for up in path if up in holders or up.getparent() in holders), element)] = [value]
    extend(ruled, [top for top in ruled if top not in holders])
    return [nearest(ruled, row) or [] for row in rows]


def spanned(owners, element):
    """The numbers of the other records that an element's cell reaches down into."""
    own = nearest(owners, element)
    for cell in element.xpath("ancestor-or-self::*[self::td or self::th or @role='cell' or @role='gridcell' or @role='rowheader'][1]"):
        span = cell.get("rowspan", cell.get("aria-rowspan", "")).strip()
        if span.isdecimal() and nearest(owners, cell.getparent()) == own:
            below = cell.xpath("ancestor::*[self::tr or @role='row'][1]/following-sibling::*[self::tr or @role='row']")
            return {owners.get(row, own) for row in below[: int(span) - 1 if int(span) else None]} - {own}
    return set()


def records(rows, fields, siblings=False):
    """A record has each field's first value in its row, or all of them joined, or None."""
    rows = [row.root for row in rows]
    found, owners = [{} for _ in rows], {row: i for i, row in enumerate(rows)}
    extend(owners, rows if siblings else ())
    for name, (nodes, read, scope, join) in fields.items():
        matches = [(node.root, value) for node in nodes for value in read(node) if value]
        cells = [[value for _, value in matches] if scope == "page" else [] for _ in rows]
        for element, value in matches if scope == "row" else ():
            if (i := nearest(owners, element)) is not None:
                for row in (i, *spanned(owners, element)):
                    cells[row].append(value)
        for record, cell in zip(found, headings(rows, matches) if scope == "heading" else cells, strict=True):
            record[name] = join.join(cell if join else cell[:1]) or None
    own = [name for name, field in fields.items() if field[2] == "row"]
    return [record for record in found if not own or any(record[name] for name in own)]
