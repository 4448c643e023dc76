"""Write the CLDR table of internal/base/typed/dates, and dates formatted by Babel for its test.

pip install babel && python scripts/make_dates.py
"""

import datetime
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import babel
from babel import Locale, dates, localedata
from babel.core import get_cldr_version

PACKAGE = Path(__file__).parent.parent / "internal/base/typed/dates"
AM, PM = 6 * 60, 18 * 60
LANGUAGES = (
    "af am ar az be bg bn bs ca cs cy da de el en es et eu fa fi fil fr ga gl gu he hi hr hu hy id is it ja ka kk "
    "km kn ko lt lv mk ml mr ms nb ne nl nn pa pl pt ro ru si sk sl sq sr sv sw ta te th tr uk ur uz vi zh"
)


def locales() -> Iterator[Locale]:
    for name in sorted(localedata.locale_identifiers()):
        if name.split("_")[0] in LANGUAGES.split():
            yield Locale.parse(name)


def order(locale: Locale) -> str:
    return "".join(
        dict.fromkeys(re.findall("[dmy]", re.sub("'.*?'", "", locale.date_formats["short"].pattern).lower()))
    )


def middle(locale: Locale, period: str) -> int | None:
    """The minute of the day in the middle of a period."""
    if period in ("am", "pm", "morning1", "morning2"):
        return PM if period == "pm" else AM
    for rule in locale.day_period_rules.get(None, {}).get(period, []):
        if "from" in rule:
            return int(rule["from"] + (rule["before"] - rule["from"]) % 86400 // 2) % 86400 // 60
    return None


def words(locale: Locale) -> Iterator[tuple[str, int, str]]:
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated", "short"):
            for month, name in locale.months[context].get(width, {}).items():
                yield "month", month, name
                if locale.language == "he":  # its patterns join "in" to the month
                    yield "month", month, "\u05d1" + name
            for day, name in locale.days[context].get(width, {}).items():
                yield "weekday", (day + 1) % 7, name
            for period, name in locale.day_periods[context].get(width, {}).items():
                if period in ("noon", "midnight"):
                    yield "hour", 720 if period == "noon" else 0, name
                elif (minute := middle(locale, period)) is not None:
                    yield "period", minute, name
    for pattern in (*locale.date_formats.values(), *locale.time_formats.values(), *locale.datetime_formats.values()):
        for kind, literal in dates.tokenize_pattern(re.sub(r"\{\d\}", " ", getattr(pattern, "pattern", pattern))):
            if kind == "chars":
                yield from (("filler", 0, word) for word in literal.split() if any(map(str.isalpha, word)))
    if locale.language == "th":  # its patterns name the era
        yield "filler", 0, locale.eras["abbreviated"][1]


def table() -> Iterator[str]:
    yield f"# From Unicode CLDR {get_cldr_version()} by scripts/make_dates.py. See LICENSE.unicode."
    names = defaultdict(set)
    for locale in locales():
        if (
            str(locale) == locale.language
            or order(locale) != order(Locale.parse(locale.language))
            or locale.language == "en"
        ):
            tag = "-".join(filter(None, (locale.language, locale.territory)))
            if locale.territory or not locale.script:
                yield f"{tag}\torder\t0\t{order(locale)}"
        for role, value, name in words(locale):
            if not name[0].isdigit():
                names[locale.language, role, value].add(name.lower())
    for (language, role, value), found in sorted(names.items()):
        if role == "period" and value not in (AM, PM):  # a word for half the day may also name a part of it
            found -= names[language, role, AM] | names[language, role, PM]
        if found:
            yield "\t".join((language, role, str(value), *sorted(found)))


def samples() -> Iterator[str]:
    chance = random.Random(1)
    regional = ("en_US", "en_GB", "fr_CA", "es_MX", "pt_PT", "de_AT", "zh_Hant_TW", "sr_Latn", "ar_SY")
    for name in (*LANGUAGES.split(), *regional):
        for width in ("full", "long", "medium", "short"):
            moment = datetime.datetime(1990, 1, 1) + datetime.timedelta(minutes=chance.randrange(40 * 365 * 1440))
            day, time = dates.format_date(moment, width, name), dates.format_time(moment, "short", locale=name)
            text = str(dates.get_datetime_format(width, name)).replace("'", "").format(time, day)
            yield f"{name}\t{width}\t{moment.isoformat()}\t{text}"


if __name__ == "__main__":
    (PACKAGE / "cldr.tsv").write_text("\n".join(dict.fromkeys(table())) + "\n", encoding="utf-8")
    (PACKAGE / "testdata/babel.tsv").write_text("\n".join(samples()) + "\n", encoding="utf-8")
    (PACKAGE / "LICENSE.unicode").write_bytes(
        (Path(babel.__file__).parent / "locale-data/LICENSE.unicode").read_bytes()
    )
