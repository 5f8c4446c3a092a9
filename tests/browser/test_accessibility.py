"""Every page in the table of URLs against roles, and the states that only a browser reaches, under axe-core."""

import json
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.contrib.staticfiles import finders
from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from exercises.folders import built_in_names
from tests.access.table import ROLES, World, all_rows
from tests.support.cast import RIGHT, form_fields, new_set, opened, signed_in
from tirage.courses import access, exams

ORIGIN = "http://127.0.0.1:9"  # Never contacted: every request is answered from memory.
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
OPEN_FOLDS = "document.querySelectorAll('details').forEach(fold => fold.open = true)"
OVERFLOW = "document.documentElement.scrollWidth - innerWidth"


def is_page(response):
    return response.get("Content-Type", "").startswith("text/html") and b"<html" in response.getvalue()


@pytest.fixture
def site_pages(cast):
    pages = {}
    for row in all_rows():
        with transaction.atomic():
            url, data = row.request(World(cast))
            role = max(row.allowed or {"student"}, key=ROLES.index)
            client = Client() if "visitor" in row.allowed else signed_in(getattr(cast, role))
            response = client.get(url) if data is None else client.post(url, data)
            if is_page(response) and response.text not in pages.values():
                pages[f"{row.name} {len(pages)}"] = response.text
            transaction.set_rollback(True)
    return pages


@pytest.fixture
def student_pages(cast):
    client = signed_in(cast.student)
    _, work = opened(cast.student, new_set(cast.course, "practice"))
    submit = reverse("submit", args=[work.pk])
    pages = {
        "unreadable": client.post(submit, form_fields(work, {"mean": "x"})),
        "marked": client.post(
            submit, form_fields(work, RIGHT | {"lower": "0.82", "upper": "2.34"}), follow=True
        ),
        "sets": client.get(cast.course.get_absolute_url()),
    }
    exam = new_set(cast.course, "exam", ["z-test", "posterior-logistic", "linear-regression"], room_code="a")
    pages["before the exam"] = client.get(exam.get_absolute_url())
    exams.start(access.seat_at(cast.student, exam, timezone.now()), "a")
    pages["exam"] = client.get(exam.get_absolute_url())
    return {name: response.text for name, response in pages.items()}


@pytest.fixture
def exercise_pages(cast):
    practice, client = new_set(cast.course, "practice", built_in_names()), signed_in(cast.student)
    return {item.version.exercise.name: client.get(item.get_absolute_url()).text for item in practice.items()}


def shown(new_page, pages):
    """Shows each page in turn at 320 px, which is also what 400% zoom leaves of a laptop's screen."""
    page, texts = new_page(viewport={"width": 320, "height": 640}), list(pages.values())

    def answer(route):
        path = urlsplit(route.request.url).path
        if number := re.fullmatch(r"/page/(\d+)", path):
            route.fulfill(body=texts[int(number[1])], content_type="text/html; charset=utf-8")
        elif path.startswith("/static/"):
            route.fulfill(path=Path(finders.find(path.removeprefix("/static/"))))
        else:
            route.fulfill(status=204)

    page.route("**/*", answer)
    for number, name in enumerate(pages):
        page.goto(f"{ORIGIN}/page/{number}")
        page.evaluate(OPEN_FOLDS)
        page.evaluate("document.fonts.ready")
        yield name, page


def violations(page, only):
    found = page.evaluate(
        f"axe.run({json.dumps({'runOnly': only, 'resultTypes': ['violations']})}).then(r => r.violations)"
    )
    return [f"{each['id']}: {each['nodes'][0]['html'][:150]}" for each in found]


@pytest.mark.parametrize("which", ["site_pages", "student_pages"])
def test_axe_finds_nothing_in_light_or_dark_and_nothing_overflows(request, which):
    pages = request.getfixturevalue(which)  # Django's ORM refuses to run once Playwright has started.
    faults = {}
    for name, page in shown(request.getfixturevalue("new_page"), pages):
        page.evaluate(AXE_SCRIPT)
        page.emulate_media(color_scheme="light")
        found = violations(page, RULES)
        page.emulate_media(color_scheme="dark")
        found += violations(page, ["color-contrast", "link-in-text-block"])
        found += ["wider than the screen"] * (page.evaluate(OVERFLOW) > 0)
        faults |= {name: found} if found else {}
    assert (faults, len(pages) >= 5) == ({}, True)


def test_every_exercise_and_its_solution_hold_on_a_small_phone(exercise_pages, new_page):
    assert [name for name, page in shown(new_page, exercise_pages) if page.evaluate(OVERFLOW) > 0] == []
