"""A new exercise goes out with a wrong formula, students answer, and its author fixes it and regrades."""

import re

from playwright.sync_api import expect

from tests.browser.test_editor_journey import (
    RIGHT_FORMULA,
    publish,
    right_answer,
    write_formula,
    write_from_nothing,
)
from tests.browser.test_whole_journey import downloaded
from tests.support.browsing import sign_in, stage


def share_of_hits(page):
    hits, shots = map(int, re.findall(r"\d+", page.locator(".statement").inner_text()))
    return f"{hits / shots:.3f}"


def answer(page, site, work_out):
    page.goto(site.url)
    page.get_by_role("link", name="Week one").click()
    page.get_by_role("link", name="The odds of a hit").click()
    page.get_by_role("textbox").fill(work_out(page))
    page.get_by_role("button", name="Submit").click()


def test_a_wrong_formula_is_fixed_and_regraded_and_nobody_loses(production_site, new_page):
    site = production_site
    facts = stage(site, 'facts["set"] = cast.course.all_sets.create(title="Week one").pk')
    author, careful, lucky = (
        sign_in(new_page(), site, facts[role]) for role in ("instructor", "student", "classmate")
    )
    write_from_nothing(author, site, "hits / shots")
    editor = author.url
    publish(author, 1)
    author.goto(f"{site.url}/sets/{facts['set']}/add/")
    author.get_by_role("checkbox", name="The odds of a hit").check()
    author.get_by_role("button", name="Add to the set").click()
    author.get_by_role("button", name="Publish").click()
    expect(author.get_by_role("button", name="Hide from students")).to_be_visible()

    answer(careful, site, right_answer)
    expect(careful.locator("#score")).to_have_text("0 / 10")
    answer(lucky, site, share_of_hits)
    expect(lucky.locator("#score")).to_have_text("10 / 10")
    statement = careful.locator(".statement").inner_text()

    author.goto(editor)
    write_formula(author, RIGHT_FORMULA)
    publish(author, 2)
    author.goto(f"{site.url}/sets/{facts['set']}/edit/")
    author.get_by_role("link", name="A newer version exists").click()
    author.get_by_role("button", name="Preview a regrade").click()
    expect(author.get_by_label("Never lower a grade")).to_be_checked()
    author.get_by_role("button", name="Apply the regrade").click()
    expect(author.get_by_role("button", name="Undo the regrade")).to_be_visible()

    careful.reload()
    expect(careful.locator("#score")).to_have_text("10 / 10")
    assert careful.locator(".statement").inner_text() == statement
    author.get_by_role("link", name="Gradebook").click()
    rows = downloaded(author, "Download CSV")
    assert {row["Last name"]: float(row["Week one (/10)"]) for row in rows} == {
        "Student": 10,
        "Classmate": 10,
    }
