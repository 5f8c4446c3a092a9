from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browsing import sign_in, stage

WRITTEN_SET = """
from tests.gradebook.helpers import with_written
homework = with_written(cast.course)
answer(cast.classmate, homework, {"area": "It is obvious."})
facts.update(course=cast.course.pk, set=homework.pk, item=homework.items().get().pk)
"""


def faults(page):
    found = [violation["id"] for violation in Axe().run(page).response["violations"]]
    return found + ["too wide"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_a_proof_is_written_appears_by_itself_and_is_marked_by_keyboard(embedded_site, new_page):
    site, facts = embedded_site, stage(embedded_site, WRITTEN_SET)
    staff = sign_in(
        new_page(bypass_csp=True, viewport={"width": 320, "height": 700}), site, facts["instructor"]
    )
    staff.clock.install()
    staff.goto(f"{site.url}/sets/{facts['set']}/results/")
    expect(staff.locator(".cards")).to_contain_text("1 student")

    student = sign_in(new_page(), site, facts["student"])
    student.goto(f"{site.url}/exercises/{facts['item']}/")
    student.locator("textarea").first.fill("By independence,\n$P(X_1 > X_0)$.")
    expect(student.locator("#saving")).to_have_text("Draft saved")
    student.reload()
    student.locator("#submit").click()
    expect(student.locator(".feedback.pending")).to_have_text("Not marked yet")

    staff.clock.fast_forward(10_000)
    expect(staff.locator(".cards")).to_contain_text("2 students")
    assert faults(staff) == []
    staff.locator(".cards a").click()
    expect(staff.locator("#id_points")).to_be_focused()
    staff.wait_for_load_state()
    staff.keyboard.type("0.5")
    staff.keyboard.press("Tab")
    staff.keyboard.type("Justify each step.")
    staff.keyboard.press("Control+Enter")
    expect(staff.locator(".script math")).to_be_visible()
    staff.wait_for_load_state()
    assert faults(staff) == []
    staff.keyboard.press("Alt+Digit1")
    staff.keyboard.press("Enter")
    expect(staff.get_by_text("No text of this part awaits a mark.")).to_be_visible()

    student.reload()
    expect(student.locator(".feedback.marked")).to_have_text("Marked 0.5 / 2 Justify each step.")
    for path in ("", "scheme/"):
        staff.goto(f"{site.url}/courses/{facts['course']}/gradebook/{path}")
        assert faults(staff) == []
