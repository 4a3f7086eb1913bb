"""The conformance test, which every problem type must pass."""

from gamegrader.generators.conformance.checks import faults

__all__ = ["faults"]
