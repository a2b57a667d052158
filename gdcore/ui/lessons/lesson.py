"""The shape of a lesson and of a preset. Both are plain data; their texts are marked with N_."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from gdcore.errors import N_

Chapter = Literal[
    "gradient",
    "rate",
    "stopping",
    "restarts",
    "ascent",
    "momentum",
    "line",
    "scaling",
    "batches",
    "decay",
    "escape",
    "normal_equation",
    "checking",
]

# In the order of the course.
CHAPTERS: dict[Chapter, str] = {
    "gradient": N_("Why the gradient is steepest"),
    "rate": N_("A rate too small and too large"),
    "stopping": N_("Stop rules, and how they mislead"),
    "restarts": N_("Local minima and restarts"),
    "ascent": N_("Ascent"),
    "momentum": N_("Zig-zag and momentum"),
    "line": N_("Fitting a line"),
    "scaling": N_("Scaling"),
    "batches": N_("Batch, stochastic and mini-batch"),
    "decay": N_("Decaying rates"),
    "escape": N_("Noise that escapes a pit"),
    "normal_equation": N_("The normal equation"),
    "checking": N_("Checking a gradient"),
}


@dataclass(frozen=True)
class Setup:
    """How a page's settings, and its choice of data, differ from their defaults."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    data: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Lesson:
    """An experiment: set the controls, ask for a prediction, play the run, explain it."""

    name: str  # in links
    page: str
    chapter: Chapter
    title: str
    setup: Setup
    question: str
    options: tuple[str, ...]
    answer: int  # the place of the right option
    explanation: str


@dataclass(frozen=True)
class Preset:
    """A run from the textbooks. One on a public file waits for an upload of that shape."""

    page: str
    title: str
    setup: Setup
    needs_shape: tuple[int, int] | None = None  # rows and columns
