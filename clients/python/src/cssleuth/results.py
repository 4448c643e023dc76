"""The program's JSON results. They are plain dictionaries, and may gain keys."""

from typing import Any, TypedDict

Record = dict[str, str | None]


class _Noticed(TypedDict, total=False):
    notices: list[str]


class _Recorded(_Noticed, total=False):
    records: list[Record]


class Question(TypedDict):
    source: str
    choices: list[list[str]]


class _FindingExtras(TypedDict, total=False):
    ask: Question
    witnesses: list[dict[str, Any]]
    within: list[str]
    attribute: str
    reasons: list[str]
    warnings: list[str]
    locators: dict[str, str]
    positional: bool
    proposed_type: str


class Finding(_FindingExtras):
    selector: str
    standard: bool
    confidence: float
    values: list[str]


class Locators(TypedDict):
    """A target. css and xpath are for the frame or shadow root that within leads to; positional is of css."""

    css: str
    xpath: str | None
    playwright: str
    within: list[str]
    positional: bool
    warnings: list[str]


class _ChoiceExtras(TypedDict, total=False):
    why: list[str]


class Choice(_ChoiceExtras):
    source: str
    examples: list[str]
    by: str


class _Described(_Recorded, total=False):
    chosen: list[Choice]


class _Paged(_Described, total=False):
    next: dict[str, Any]


class Discovery(_Paged):
    fields: dict[str, Finding]
    recipe: dict[str, Any]


class _Typed(_Recorded, total=False):
    typed: dict[str, list[Any]]
    typed_records: list[dict[str, Any]]
    record_status: list[str]


class Extraction(_Typed):
    source: str
    status: str
    fields: dict[str, list[str]]


class Changes(TypedDict):
    added: int
    changed: int
    unchanged: int
    gone: int
    unseen: int
    left_out: int


class _SummaryExtras(_Noticed, total=False):
    changes: Changes


class Summary(_SummaryExtras):
    ok: bool
    pages: int
    not_ok: int
    records: int


class _CheckExtras(_Noticed, total=False):
    page: str
    changes: list[dict[str, Any]]


class CheckResult(_CheckExtras):
    recipe: str
    status: str


class CheckReport(TypedDict):
    ok: bool
    counts: dict[str, int]
    results: list[CheckResult]


class _RepairExtras(_Noticed, total=False):
    recipe: dict[str, Any]
    problems: list[str]
    suggestions: list[dict[str, Any]]


class Repair(_RepairExtras):
    status: str
    changes: list[dict[str, Any]]


class _ImportExtras(_Noticed, total=False):
    page: str


class Imported(_ImportExtras):
    recipe: dict[str, Any]
    fields: list[dict[str, Any]]
    skipped: list[dict[str, Any]]


class Answer(_Noticed):
    question: str
    answer: str
    by: str
    language: str
    backed: bool
    queries: list[dict[str, Any]]
    warnings: list[str]
