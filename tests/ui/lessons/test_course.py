import re
from collections import Counter
from itertools import groupby
from pathlib import Path

import pytest

from gdcore.ui.lessons import CHAPTERS, COURSE
from gdcore.ui.topics import TOPICS


def test_every_page_has_three_to_five_lessons_and_every_chapter_comes_in_order():
    counts = Counter(lesson.page for lesson in COURSE.values())
    assert {page: 3 <= counts[page] <= 5 for page in TOPICS} == dict.fromkeys(TOPICS, True)
    chapters = groupby(lesson.chapter for lesson in COURSE.values())
    assert [chapter for chapter, _lessons in chapters] == list(CHAPTERS)


@pytest.mark.parametrize("name", COURSE)
def test_a_lesson_keeps_its_explanation_back_until_a_prediction_is_made(open_page, name):
    lesson = COURSE[name]
    app = open_page(lesson.page, lesson=name)
    assert not app.warning
    assert not any(lesson.explanation in each.value for each in app.markdown)
    app.button(key=f"predict-{(lesson.answer + 1) % len(lesson.options)}").click().run()
    (card,) = (each.value for each in app.markdown if lesson.explanation in each.value)
    assert f"Not quite.**] The answer: {lesson.options[lesson.answer]}" in card
    assert not app.exception


def test_the_teachers_plan_links_to_lessons_that_exist():
    guide = (Path(__file__).parents[3] / "docs" / "teaching.md").read_text(encoding="utf-8")
    links = re.findall(r"`/([\w-]+)\?lesson=([\w-]+)`", guide)
    assert len(links) > 10
    assert [(COURSE[name].page, name) for _page, name in links] == links
