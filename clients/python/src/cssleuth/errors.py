"""An exception for each of the program's exit codes."""

from typing import Any


class CssleuthError(Exception):
    """The program failed. result is the JSON that it printed all the same, or None."""

    def __init__(self, message: str, exit_code: int | None = None, result: Any = None) -> None:
        super().__init__(message)
        self.exit_code = exit_code
        self.result = result


class NoAnswerError(CssleuthError):
    """Exit code 1: no selector, a status other than ok, a failed check or a declined repair."""


class InputError(CssleuthError):
    """Exit code 2: an argument, a recipe or a page is not usable as given."""


class UnreachableError(CssleuthError):
    """Exit code 3: the page, the browser or the model could not be reached."""


class ProgramNotFoundError(CssleuthError):
    """The cssleuth program is not installed where it was looked for."""


class PositionalWarning(UserWarning):
    """A target's CSS selector counts rows or elements, so it holds only while their order does."""


BY_EXIT_CODE: dict[int, type[CssleuthError]] = {1: NoAnswerError, 2: InputError, 3: UnreachableError}
