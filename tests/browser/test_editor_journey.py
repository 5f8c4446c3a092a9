import re

from playwright.sync_api import expect

from tests.support.browsing import sign_in, stage

MATHS = """topic = "estimation"

[draw]
hits  = "integer(120, 480)"
shots = "integer(600, 990)"

[steps]
odds = "FORMULA"

[parts]
odds = { decimals = 3, above = 0 }
"""
WORDS = """# The odds of a hit

## statement

An archer hits the target {{hits}} times in {{shots}} shots.

## part odds

The odds of a hit

## solution

The hits over the misses give {{odds}}.
"""
RIGHT_FORMULA = "hits / (shots - hits)"


def write_formula(page, formula):
    page.get_by_role("textbox", name="Mathematics").fill(MATHS.replace("FORMULA", formula))


def write_from_nothing(page, site, formula):
    page.goto(site.url)
    page.get_by_role("link", name="Statistics").click()
    page.get_by_role("link", name="Own exercises").click()
    page.get_by_role("link", name="New exercise").click()
    page.get_by_role("button", name="Open the editor").click()
    write_formula(page, formula)
    page.get_by_role("textbox", name="Words").fill(WORDS)


def publish(page, number):
    page.get_by_role("button", name="Check and publish").click()
    expect(page.get_by_text(f"Version {number} is published")).to_be_visible(timeout=90_000)


def right_answer(page):
    """Worked from the statement on the page, as a student would."""
    hits, shots = map(int, re.findall(r"\d+", page.locator(".statement").inner_text()))
    return f"{hits / (shots - hits):.3f}"


def test_an_instructor_writes_an_exercise_from_nothing_and_publishes_it(embedded_site, new_page):
    facts = stage(embedded_site, 'facts["set"] = cast.course.all_sets.create(title="Week one").pk')
    page = sign_in(new_page(), embedded_site, facts["instructor"])
    write_from_nothing(page, embedded_site, "hits / sqr(shots)")

    expect(page.locator("#fault")).to_contain_text("exercise.toml, line 8")
    expect(page.locator("#fault")).to_contain_text("did you mean “sqrt”?")
    expect(page.locator(".line.faulty .token-function")).to_have_text("sqr")
    page.get_by_role("button", name="Check and publish").click()
    expect(page.get_by_text("Not published")).to_be_visible()
    page.get_by_role("link", name="exercise.toml, line 8").click()
    expect(page.get_by_role("textbox", name="Mathematics")).to_be_focused()

    write_formula(page, RIGHT_FORMULA)
    expect(page.locator(".statement")).to_contain_text("An archer")
    page.get_by_role("textbox", name="The odds of a hit").fill(right_answer(page))
    page.get_by_role("button", name="Try these answers").click()
    expect(page.locator(".verdict")).to_have_text("Correct")
    publish(page, 1)

    page.goto(f"{embedded_site.url}/sets/{facts['set']}/add/")
    page.get_by_role("checkbox", name="The odds of a hit").check()
    page.get_by_role("button", name="Add to the set").click()
    expect(page).to_have_url(re.compile("/edit/$"))
    expect(page.get_by_role("main")).to_contain_text("The odds of a hit")
