"""The course and the presets. Each page's are in the module of its name, as plain data."""

from importlib import import_module

from gdcore.ui.lessons.lesson import CHAPTERS, Lesson, Preset, Setup
from gdcore.ui.topics import TOPICS

__all__ = ["CHAPTERS", "COURSE", "PRESETS", "Lesson", "Preset", "Setup"]

_MODULES = [import_module(f"{__name__}.{path.replace('-', '_')}") for path in TOPICS]

COURSE: dict[str, Lesson] = {
    lesson.name: lesson
    for chapter in CHAPTERS
    for module in _MODULES
    for lesson in module.LESSONS
    if lesson.chapter == chapter
}
PRESETS: list[Preset] = [preset for module in _MODULES for preset in module.PRESETS]
