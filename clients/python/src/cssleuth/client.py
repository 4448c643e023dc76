"""Calls in, command lines out."""

import codecs
import json
import os
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from .errors import BY_EXIT_CODE, CssleuthError, InputError, NoAnswerError, PositionalWarning, ProgramNotFoundError
from .results import Answer, CheckReport, Discovery, Extraction, Imported, Locators, Repair, Summary


@dataclass(frozen=True)
class Html:
    """Page source that the caller has already. Bytes may be in any encoding that a browser reads."""

    content: str | bytes


File = str | os.PathLike[str]
Source = File | Html
Texts = str | Sequence[str]
Examples = Texts | Mapping[str, Texts]
Option = File | bool | float | Sequence[File] | Mapping[str, object] | None


class Client:
    """Runs the program at binary, or else at CSSLEUTH_BIN, or else cssleuth on PATH.

    Keyword arguments of the methods are the program's flags: min_confidence=0.8 is
    --min-confidence=0.8, static=True is --static, and a list repeats its flag.
    parameters={"row": "Glass train"} is --set, and steps=["click Delete", "in {{row}}"]
    gives flags whose order counts.
    """

    def __init__(self, binary: File | None = None) -> None:
        wanted = os.fspath(binary or os.environ.get("CSSLEUTH_BIN") or "cssleuth")
        found = shutil.which(wanted)
        if found is None:
            raise ProgramNotFoundError(
                f"the program {wanted} was not found: install cssleuth, and put it on PATH or name it in CSSLEUTH_BIN"
            )
        self.binary = os.path.abspath(found)

    def discover(
        self,
        source: Source,
        examples: Examples = (),
        *,
        samples: int | Sequence[Source] = (),
        also: Sequence[tuple[Source, Examples]] = (),
        **options: Option,
    ) -> Discovery:
        """Find a selector for the examples, which fill the field "value", or for each named field.

        samples are like pages without examples, or how many to take from the source's links.
        also has more pages, each with its examples; an empty list says that it lacks the field.
        describe="each product's price" stands in for examples.
        """
        with tempfile.TemporaryDirectory() as folder:
            flags = _example_flags(examples)
            for number, (page, wanted) in enumerate(also):
                flags += _page_flags(_named(page, Path(folder, f"page-{number}.html")), wanted)
            # The program knows an Html sample by its file, which is gone when the caller reads the result.
            places = {}
            if isinstance(samples, int):
                flags.append(f"--samples={samples}")
            else:
                for number, sample in enumerate([samples] if isinstance(samples, str) else samples, 1):
                    name = _named(sample, Path(folder, f"sample-{number}.html"))
                    places[name] = f"sample {number}" if isinstance(sample, Html) else name
                    flags.append(f"--sample={name}")
            found = cast(Discovery, self._run(["discover", "--json", *flags], [source], options))
        for finding in found["fields"].values():
            if question := finding.get("ask"):
                question["source"] = places.get(question["source"], question["source"])
        return found

    def discover_target(self, source: Source, text: str, **options: Option) -> str:
        """Return the selector of the one button, link or field that a person knows by this text.

        in_ is a text of its row, card, dialog or section. A selector that can only count
        rows comes with a PositionalWarning: use discover_locators then.
        """
        flags: dict[str, Any] = {**options, "target": True}
        found = self.discover(source, text, **flags)
        selector = usable_selector(found)
        if caveat := positional_caveat(found, "discover_locators"):
            warnings.warn(caveat, PositionalWarning, stacklevel=2)
        return selector

    def discover_locators(self, source: Source, text: str, **options: Option) -> Locators:
        """Return a target as css, xpath and playwright. The last two go by its name and its row's text."""
        flags: dict[str, Any] = {**options, "target": True}
        return locators_of(self.discover(source, text, **flags))

    def extract(self, recipe: File, source: Source, **options: Option) -> Extraction:
        """Apply a recipe to one page. Any status but ok raises."""
        if {"pages", "from_", "output", "key"} & options.keys():
            raise InputError("extract returns the values of one page: for more, call extract_pages or extract_all")
        return cast(Extraction, self._run(["extract", "--format=jsonl"], [recipe, source], options))

    def extract_pages(
        self, recipe: File, source: Source, pages: int | str = "all", **options: Option
    ) -> list[Extraction]:
        """Apply a recipe to the pages of a list, and return a result for each. A list that is not whole raises."""
        found = self._run(["extract", "--format=json"], [recipe, source], {**options, "pages": pages})
        return cast("list[Extraction]", found)

    def extract_all(self, recipe: File, *sources: Source, output: File, **options: Option) -> Summary:
        """Run a whole job into a .db, .xlsx, .csv or .jsonl file, and return what was written.

        pages=50 follows the list's next control, and key="sku" updates a database's rows.
        A page that is not ok raises once the file is written, with the summary as the error's result.
        """
        if sum(isinstance(source, Html) for source in sources) > 1:
            raise InputError("only one source can be Html: save the others as files")
        return cast(Summary, self._run(["extract", "--summary"], [recipe, *sources], {**options, "output": output}))

    def import_selectors(self, source: Source, selectors: File | Mapping[str, str], **options: Option) -> Imported:
        """Make a recipe of your own selectors, by name or in a file, and audit them; output=PATH saves it.

        Those that cannot be read or find nothing are under "skipped". If all are, it raises.
        """
        with tempfile.TemporaryDirectory() as folder:
            if isinstance(selectors, Mapping):
                if any(mark in name + text for name, text in selectors.items() for mark in "\t\r\n"):
                    raise InputError("a name or selector cannot have a tab or a line break in it")
                lines = "".join(f"{name}\t{text}\n" for name, text in selectors.items())
                selectors = Path(folder, "selectors.tsv")
                selectors.write_text(lines, encoding="utf-8")
            return cast(Imported, self._run(["import", "--json"], [source], {**options, "selectors": selectors}))

    def check(self, *paths: File, **options: Option) -> CheckReport:
        """Check recipes, or folders of them, against their fixtures. A failed check raises."""
        return cast(CheckReport, self._run(["check", "--json"], paths, options))

    def repair(self, recipe: File, source: Source, **options: Option) -> Repair:
        """Mend a recipe for a changed page; output=PATH or write=True saves it. A declined repair raises."""
        return cast(Repair, self._run(["repair", "--json"], [recipe, source], options))

    def ask(self, source: Source, question: str, *, model: str, **options: Option) -> Answer:
        """Have a model answer by queries on a page, a table file or an API. An answer that none backs raises."""
        return cast(Answer, self._run(["ask", "--json"], [source, question], {**options, "model": model}))

    def _run(self, command: list[str], operands: Sequence[Source], options: Mapping[str, Option]) -> Any:
        names = ["-" if isinstance(operand, Html) else os.fspath(operand) for operand in operands]
        page = b"".join(_encoded(operand.content) for operand in operands if isinstance(operand, Html))
        # A text is joined to its flag and operands follow "--", so neither is ever taken for a flag.
        arguments = [self.binary, *command, *_flags(options), "--", *names]
        try:
            done = subprocess.run(arguments, input=page, capture_output=True, check=False)
        except (OSError, ValueError) as error:
            raise CssleuthError(f"cannot run {self.binary}: {error}") from error
        try:
            result = json.loads(done.stdout)
        except ValueError:
            result = None
        if done.returncode == 0 and result is not None:
            return result
        said = done.stderr.decode(errors="replace").strip()
        message = "\n".join(filter(None, [said, done.stdout.decode(errors="replace").strip()]))
        failure = BY_EXIT_CODE.get(done.returncode, CssleuthError)
        raise failure(message or f"cssleuth ended with code {done.returncode} and no result", done.returncode, result)


def usable_selector(found: Discovery) -> str:
    """Returns the selector, unless a browser library would look for it in the wrong document."""
    finding = found["fields"]["value"]
    if hosts := finding.get("within"):
        raise NoAnswerError(
            f"{finding['selector']} is inside the frame or shadow root of {', '.join(hosts)}: "
            "select the frame first, or save a recipe and extract with that",
            result=found,
        )
    return finding["selector"]


def positional_caveat(found: Discovery, instead: str) -> str:
    """Returns what is wrong with a target's selector that counts rows, or "" for any other."""
    finding = found["fields"]["value"]
    if not finding.get("positional"):
        return ""
    return (
        f"{finding['selector']} counts rows or elements (confidence {finding['confidence']:.2f}), so it points "
        f"elsewhere once they are sorted or filtered; {instead} gives {finding['locators']['playwright']} "
        "for Playwright, and an XPath"
    )


def locators_of(found: Discovery) -> Locators:
    finding = found["fields"]["value"]
    return {
        "css": finding["selector"],
        "xpath": finding["locators"].get("xpath"),
        "playwright": finding["locators"]["playwright"],
        "within": finding.get("within", []),
        "positional": finding.get("positional", False),
        "warnings": finding.get("warnings", []),
    }


def _example_flags(examples: Examples) -> list[str]:
    if not isinstance(examples, Mapping):
        return [f"--example={text}" for text in _listed(examples)]
    if any("=" in name for name in examples):
        raise InputError("a field's name cannot have = in it")
    return [f"--field={name}={text}" for name, texts in examples.items() for text in _listed(texts)]


def _page_flags(page: str, examples: Examples) -> list[str]:
    fields = examples if isinstance(examples, Mapping) else {"value": examples}
    # Beside examples, an empty text would say that one row lacks the field, so the page is named twice.
    groups = _example_flags(fields), _example_flags({name: "" for name, texts in fields.items() if not texts})
    return [flag for group in groups if group for flag in [f"--page={page}", *group]]


def _named(source: Source, spare: Path) -> str:
    """Returns what the program can read a source from. Standard input holds only one page."""
    if isinstance(source, Html):
        spare.write_bytes(_encoded(source.content))
        return str(spare)
    return os.fspath(source)


def _listed(texts: str | Sequence[File]) -> Sequence[File]:
    return [texts] if isinstance(texts, str) else texts


def _encoded(content: str | bytes) -> bytes:
    if isinstance(content, bytes):
        return content
    # The mark overrules a <meta charset>, which no longer describes decoded text.
    return codecs.BOM_UTF8 + content.encode(errors="replace")


def _step_flag(step: object) -> str:
    action, _, rest = str(step).partition(" ")
    if not isinstance(step, str) or not rest:
        raise InputError('each step is an action and its target, such as "fill Search=kettle" or "press Enter"')
    return f"--{action}={rest}"


def _flags(options: Mapping[str, Option]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, Mapping):
            if any("=" in key for key in value):
                raise InputError(f"a name in {name} cannot have = in it")
            yield from (f"{'--set' if name == 'parameters' else flag}={key}={text}" for key, text in value.items())
        elif name == "steps" and isinstance(value, Sequence):
            yield from map(_step_flag, _listed(value))
        elif isinstance(value, Sequence):
            yield from (f"{flag}={text}" for text in _listed(value))
        elif value is not None and value is not False:
            yield f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"
