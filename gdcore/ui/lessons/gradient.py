"""This page's lessons and presets."""

from gdcore.ui.lessons.lesson import Lesson, Preset

LESSONS: tuple[Lesson, ...] = ()
PRESETS: tuple[Preset, ...] = ()
