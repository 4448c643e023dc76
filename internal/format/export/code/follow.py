"""The methods of an exported spider that follows links. The export writes all above them itself."""

import urllib.parse

import scrapy

COLUMNS, FIRST, LINKS, STATUS = [], [], {}, ""


class Following:
    def parse(self, response):
        self.pages, self.waiting = getattr(self, "pages", {}), getattr(self, "waiting", {})
        empty = dict.fromkeys(COLUMNS)
        for record in self.read_0(response):
            yield from self.advance(empty | record, [(link, response.url) for link in FIRST])

    def advance(self, record, todo):
        """Follows a record's links, one after another, and yields it once it is whole."""
        if not todo:
            yield record
            return
        (link, base), *rest = todo
        if not record[link]:
            yield from self.advance(record, rest)
            return
        address = urllib.parse.urldefrag(urllib.parse.urljoin(base, record[link])).url
        key = (link, address)
        if not self.permitted(link, base, address):
            self.logger.error("%s is not followed, since it is not on the list's site", address)
            yield from self.advance(record | {STATUS: "blocked"}, rest)
        elif key in self.pages:
            found, url = self.pages[key]
            for more in found or [{}]:
                yield from self.advance(record | more, [(inner, url) for inner in LINKS[link]["links"]] + rest)
        elif key in self.waiting:
            self.waiting[key].append((record, todo))
        else:
            self.waiting[key] = [(record, todo)]
            yield scrapy.Request(address, self.arrived, errback=self.failed, dont_filter=True, cb_kwargs={"key": key, "base": base})

    def permitted(self, link, base, address):
        try:
            own, to = urllib.parse.urlsplit(base), urllib.parse.urlsplit(address)
            same = own.netloc.lower().removeprefix("www.") == to.netloc.lower().removeprefix("www.")
            return to.scheme in ("http", "https") and (same or bool({to.netloc.lower(), to.hostname} & set(LINKS[link]["hosts"])))
        except ValueError:
            return False

    def arrived(self, response, key, base):
        how = LINKS[key[0]]
        if not self.permitted(key[0], base, response.url):
            found = [{STATUS: "blocked"}]
        elif not isinstance(response, scrapy.http.TextResponse):
            found = [{STATUS: "error"}]
        else:
            found = getattr(self, how["read"])(response) or [{}]
            if not all(any(record.get(name) for record in found) for name in how["required"]):
                found = [record | {STATUS: "missing"} for record in found]
        return self.resume(key, found, response.url)

    def failed(self, failure):
        self.logger.error("%s: %s", failure.request.url, failure.getErrorMessage())
        return self.resume(failure.request.cb_kwargs["key"], [{STATUS: "error"}], failure.request.url)

    def resume(self, key, found, url):
        self.pages[key] = (found, url)
        for record, todo in self.waiting.pop(key):
            yield from self.advance(record, todo)

    def as_records(self, fields, links, joins):
        """A page without rows has one record, or one for each link."""
        count = max([1] + [len(fields[link]) for link in links]) if any(fields.values()) else 0

        def cell(name, i):
            values = fields[name]
            if len(values) == count:
                return values[i]
            return joins.get(name, ", ").join(values) or None if count == 1 or len(values) == 1 or name in joins else None

        return [{name: cell(name, i) for name in fields} for i in range(count)]
