"""Find CSS selectors from examples, by driving the cssleuth program.

sleuth = Client()
sleuth.discover("https://shop.example/kettles", ["Steel kettle", "Glass teapot"], output="shop.yaml")
sleuth.extract("shop.yaml", "https://shop.example/mugs")["fields"]["value"]
"""

from .client import Client, Html, Source
from .errors import CssleuthError, InputError, NoAnswerError, PositionalWarning, ProgramNotFoundError, UnreachableError
from .keywords import Library
from .results import (
    Answer,
    CheckReport,
    CheckResult,
    Discovery,
    Extraction,
    Finding,
    Imported,
    Locators,
    Question,
    Repair,
    Summary,
)

__all__ = [
    "Answer",
    "CheckReport",
    "CheckResult",
    "Client",
    "CssleuthError",
    "Discovery",
    "Extraction",
    "Finding",
    "Html",
    "Imported",
    "InputError",
    "Library",
    "Locators",
    "NoAnswerError",
    "PositionalWarning",
    "ProgramNotFoundError",
    "Question",
    "Repair",
    "Source",
    "Summary",
    "UnreachableError",
]
