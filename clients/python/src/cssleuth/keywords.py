"""Keywords for Robot Framework, imported with: Library    cssleuth.Library"""

import contextlib
import importlib
import logging
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from .client import Client, Html, Source, locators_of, positional_caveat, usable_selector
from .errors import InputError
from .results import CheckReport, Discovery, Imported, Locators, Record, Repair, Summary

# Robot passes named arguments as text, so it takes the flag's name to know what "no" means.
SWITCHES = frozenset({
    "absolute", "accept", "all", "bom", "ignore_robots", "live", "raw", "render", "resume", "save_fixture",
    "show_browser", "standard_css", "static", "suggest", "summary", "tab", "target", "unstruck", "update", "write",
})
TIMES = frozenset({"delay", "model_timeout", "timeout"})


class Library:
    """Finds CSS selectors from what a person sees on a page, and applies recipes.

    A ``source`` is a URL, a file, or page source such as ``Get Source`` returns, which
    is known by its first character, ``<``. Named arguments are flags of the cssleuth
    program, as in ``min_confidence=0.8``, ``static=yes`` or ``timeout=10 seconds``. Where a
    selector is discovered, ``samples`` is a list of like sources, or how many to take from the links.
    ``set=row=Glass train`` gives a parameter its value, and ``parameters=${dictionary}`` several.
    ``steps`` is a list such as ``click Delete``, ``in {{row}}``.
    """

    ROBOT_LIBRARY_SCOPE = "GLOBAL"

    def __init__(self, binary: str | None = None) -> None:
        """``binary`` is the cssleuth program. The default is ``CSSLEUTH_BIN``, or the one on ``PATH``."""
        self._binary = binary

    def discover_selector(self, source: str, *examples: str, **options: Any) -> str:
        """Returns a standard CSS selector. One example means that value; more mean their whole list.

        ``describe=supplier`` stands in for examples.
        """
        return usable_selector(self._discover(source, examples, {"standard_css": True, **options}))

    def discover_target(self, source: str, text: str, **options: Any) -> str:
        """Returns the selector of the one button, link or field with this text, label or placeholder.

        ``in=`` is a text of its row, card, dialog or section. If CSS can only count
        rows, a warning is logged: use `Discover Locators` then.
        """
        found = self._discover(source, [text], {"target": True, **options})
        selector = usable_selector(found)
        if caveat := positional_caveat(found, "Discover Locators"):
            logging.getLogger("cssleuth").warning("%s", caveat)
        return selector

    def discover_locators(self, source: str, text: str, **options: Any) -> Locators:
        """Returns a target's ``css``, ``xpath`` and ``playwright`` locators, and takes ``in=`` too.

        ``xpath``, for SeleniumLibrary, and ``playwright``, for Browser, go by its name and its row's text.
        """
        return locators_of(self._discover(source, [text], {"target": True, **options}))

    def discover_recipe(self, source: str, recipe: str, *examples: str, **options: Any) -> Discovery:
        """Saves a recipe for the examples, and returns the whole result.

        Each of its ``fields`` has a ``confidence``, and may have ``witnesses`` and a question, ``ask``.
        """
        return self._discover(source, examples, {"output": recipe, **options})

    def extract_values(self, recipe: str, source: str, field: str = "value", **options: Any) -> list[str]:
        """Returns a field's values. Fails unless the page's status is ``ok``."""
        fields = self._client().extract(recipe, _source(source), **_typed(options))["fields"]
        if field not in fields:
            raise ValueError(f"{recipe} has no field {field!r}: give field= one of {', '.join(fields)}")
        return fields[field]

    def extract_records(self, recipe: str, source: str, **options: Any) -> list[Record]:
        """Returns a dictionary for each row. Fails unless the page's status is ``ok``."""
        found = self._client().extract(recipe, _source(source), **_typed(options))
        if "records" not in found:
            raise ValueError(f"{recipe} has no rows: use Extract Values")
        return found["records"]

    def extract_typed_values(self, recipe: str, source: str, field: str = "value", **options: Any) -> list[Any]:
        """Returns a field's values as its ``type`` says, with ``None`` for a gap. Fails unless the status is ``ok``."""
        typed = self._client().extract(recipe, _source(source), **_typed(options)).get("typed", {})
        if field not in typed:
            raise ValueError(f"{recipe} has no field {field!r} with a type: give it one, or use Extract Values")
        return typed[field]

    def extract_typed_records(self, recipe: str, source: str, **options: Any) -> list[dict[str, Any]]:
        """Is `Extract Records`, with the fields that have a ``type`` read as that."""
        found = self._client().extract(recipe, _source(source), **_typed(options))
        if "typed_records" not in found:
            raise ValueError(f"{recipe} has no rows or no types: use Extract Typed Values or Extract Records")
        return [{**texts, **typed} for texts, typed in zip(found["records"], found["typed_records"], strict=True)]

    def extract_all(self, recipe: str, *sources: str, output: str, **options: Any) -> Summary:
        """Runs a whole job into the file ``output=``, and returns what was written. Fails unless all is ``ok``.

        ``pages=50`` follows the list's next control, and ``key=sku`` updates a database's rows.
        """
        return self._client().extract_all(recipe, *map(_source, sources), output=output, **_typed(options))

    def import_selectors(self, source: str, selectors: str, recipe: str, **options: Any) -> Imported:
        """Saves a recipe of a file of names and selectors, and returns their audit.

        Lines that cannot be read or find nothing are under ``skipped``.
        """
        return self._client().import_selectors(_source(source), selectors, **_typed({"output": recipe, **options}))

    def check_recipes(self, *paths: str, **options: Any) -> CheckReport:
        """Checks recipes, or folders of them, against their fixtures. Fails if any check does."""
        return self._client().check(*paths, **_typed(options))

    def repair_recipe(self, recipe: str, source: str, **options: Any) -> Repair:
        """Mends a recipe for a changed page; ``write=True`` or ``output=`` saves it. Fails if that is declined."""
        return self._client().repair(recipe, _source(source), **_typed(options))

    def _discover(self, source: str, examples: Sequence[str], options: dict[str, Any]) -> Discovery:
        samples = options.pop("samples", ())
        if isinstance(samples, str):
            samples = int(samples) if samples.isdecimal() else [samples]
        if not isinstance(samples, int):
            samples = [_source(sample) for sample in samples]
        also = [(_source(page), wanted) for page, wanted in options.pop("also", ())]
        return self._client().discover(_source(source), examples, samples=samples, also=also, **_typed(options))

    def _client(self) -> Client:
        # Not made on import, so that editors and Libdoc need no program.
        return Client(self._binary)


def _source(text: str) -> Source:
    return Html(text) if text.lstrip("\ufeff \t\r\n").startswith("<") else text


def _typed(options: dict[str, Any]) -> dict[str, Any]:
    return {name: _from_robot(name, value) for name, value in options.items()}


def _from_robot(name: str, value: Any) -> Any:
    """Reads switches and times as Robot's own keywords do."""
    flag = name.rstrip("_").replace("-", "_")
    if flag in SWITCHES and isinstance(value, str):
        if value.lower() in ("true", "yes", "on", "1"):
            return True
        if value.lower() in ("false", "no", "off", "0", "none", ""):
            return False
        raise InputError(f"{name}={value} is neither true nor false: write {name}=yes or {name}=no")
    if flag in TIMES and isinstance(value, str):
        # Without Robot, or in a form that it does not know, the text is for the program to judge.
        with contextlib.suppress(ImportError, ValueError):
            return f"{importlib.import_module('robot.utils').timestr_to_secs(value, round_to=None):f}s"
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}s"
    return value
