"""Calls in, command lines out."""

import codecs
import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from .errors import BY_EXIT_CODE, CssleuthError, InputError, NoAnswerError, ProgramNotFoundError
from .results import CheckReport, Discovery, Extraction, Repair


@dataclass(frozen=True)
class Html:
    """Page source that the caller has already. Bytes may be in any encoding that a browser reads."""

    content: str | bytes


File = str | os.PathLike[str]
Source = File | Html
Texts = str | Sequence[str]
Option = File | bool | float | Sequence[str] | None


class Client:
    """Runs the program at binary, or else at CSSLEUTH_BIN, or else cssleuth on PATH.

    Keyword arguments of the methods are the program's flags: min_confidence=0.8 is
    --min-confidence=0.8, static=True is --static, and a list repeats its flag.
    """

    def __init__(self, binary: File | None = None) -> None:
        wanted = os.fspath(binary or os.environ.get("CSSLEUTH_BIN") or "cssleuth")
        found = shutil.which(wanted)
        if found is None:
            raise ProgramNotFoundError(
                f"the program {wanted} was not found: install cssleuth, and put it on PATH or name it in CSSLEUTH_BIN"
            )
        self.binary = os.path.abspath(found)

    def discover(self, source: Source, examples: Texts | Mapping[str, Texts] = (), **options: Option) -> Discovery:
        """Find a selector for the examples, which fill the field "value", or for each named field."""
        if not isinstance(examples, Mapping):
            flags = [f"--example={text}" for text in _listed(examples)]
        elif any("=" in name for name in examples):
            raise InputError("a field's name cannot have = in it")
        else:
            flags = [f"--field={name}={text}" for name, texts in examples.items() for text in _listed(texts)]
        return cast(Discovery, self._run(["discover", "--json", *flags], [source], options))

    def discover_target(self, source: Source, text: str, **options: Option) -> str:
        """Return the selector of the one button, link or field that a person knows by this text."""
        return usable_selector(self.discover(source, text, target=True, **options))

    def extract(self, recipe: File, source: Source, **options: Option) -> Extraction:
        """Apply a recipe to one page. Any status but ok raises."""
        if "pages" in options or "from_" in options:
            raise InputError("extract returns the values of one page: call it for each")
        return cast(Extraction, self._run(["extract", "--format=jsonl"], [recipe, source], options))

    def check(self, *paths: File, **options: Option) -> CheckReport:
        """Check recipes, or folders of them, against their fixtures. A failed check raises."""
        return cast(CheckReport, self._run(["check", "--json"], paths, options))

    def repair(self, recipe: File, source: Source, **options: Option) -> Repair:
        """Mend a recipe for a changed page; output=PATH or write=True saves it. A declined repair raises."""
        return cast(Repair, self._run(["repair", "--json"], [recipe, source], options))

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


def _listed(texts: Texts) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts


def _encoded(content: str | bytes) -> bytes:
    if isinstance(content, bytes):
        return content
    # The mark overrules a <meta charset>, which no longer describes decoded text.
    return codecs.BOM_UTF8 + content.encode(errors="replace")


def _flags(options: Mapping[str, Option]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, Sequence):
            yield from (f"{flag}={text}" for text in _listed(value))
        elif value is not None and value is not False:
            yield f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"
