"""Runs people's code on CPython compiled to WebAssembly, with no files, network or clock, under a budget."""

from gamegrader.generators.sandbox.runner import Raised, Result, Returned, Stopped, compiled, run
from gamegrader.generators.sandbox.session import Session
from gamegrader.generators.sandbox.values import Value, agree, is_plain

__all__ = [
    "Raised",
    "Result",
    "Returned",
    "Session",
    "Stopped",
    "Value",
    "agree",
    "compiled",
    "is_plain",
    "run",
]
