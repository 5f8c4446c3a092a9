"""A real site and a platform on another site name, so that the browser's rules on cookies and frames apply."""

import contextlib
from urllib.parse import urlencode

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.lms.platform_side import INSTRUCTOR, Lms
from tests.support.browsing import sign_in, stage
from tests.support.cast import RIGHT
from tests.support.services import wait_until

STAGE = """
cast.instructor.user.set_password("a long sample password")
cast.instructor.user.save()
facts["course"] = new_set(cast.course).course_id
"""


def visit(page, lms, subject, *arguments, framed=False, **options):
    query = {"open": lms.login_url(subject, *arguments, **options), **({"framed": 1} if framed else {})}
    page.goto(f"{lms.url}/course?{urlencode(query)}")
    return page.frame_locator("iframe") if framed else page.get_by_text("Activity").click()


def press(where, name):
    where.get_by_role("button", name=name).click()


def new_window(page, frame):
    with page.context.expect_page() as opened:
        press(frame, "Open Tirage in a new window")
    return opened.value


def check(page, heading):
    expect(page.get_by_role("heading", name=heading, level=1)).to_be_visible()
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


def test_from_registration_to_a_grade_in_the_platforms_gradebook(embedded_site, new_page):
    site, facts = embedded_site, stage(embedded_site, STAGE)
    with contextlib.closing(Lms("moodle", site.url)) as lms:
        lms.add("teacher", INSTRUCTOR)
        lms.add("ada")
        admin = sign_in(new_page(bypass_csp=True), site, facts["admin"])
        admin.goto(f"{site.url}/lti/platforms/new/moodle/")
        check(admin, "Moodle")
        for label, text in {
            "Address of the": lms.url,
            "Client ID": "client-1",
            "Deployment IDs": "1",
        }.items():
            admin.get_by_label(label).fill(text)
        press(admin, "Save")
        expect(admin.get_by_role("status")).to_contain_text("Saved")

        teacher = new_page()
        picker = visit(teacher, lms, "teacher", picking=True, framed=True)
        window = new_window(teacher, picker)
        press(window, "Yes, sign in")
        window.get_by_label("Username").fill("instructor")
        window.get_by_label("Password").fill("a long sample password")
        press(window, "Sign in")
        press(window, "Connect them")
        press(window, "Attach this course")
        expect(window.get_by_text("go back to the platform's window")).to_be_visible()
        press(picker, "Refresh the list")
        picker.get_by_label("Homework").check()
        press(picker, "Add to Moodle")
        expect(picker.get_by_text("Activity added")).to_be_visible()

        student = new_page()
        window = new_window(student, visit(student, lms, "ada", 0, framed=True))
        expect(window.get_by_role("link", name="Sample Ada")).to_be_visible()
        student = new_page()
        visit(student, lms, "ada", 0)
        student.locator("main a[href^='/exercises/']").first.click()
        for name, text in RIGHT.items():
            student.locator(f"input[name$='-{name}']").fill(text)
        press(student, "Submit")
        wait_until(lambda: lms.grades == {(0, "ada"): 10}, "the grade")

        instructor = sign_in(new_page(bypass_csp=True, color_scheme="dark"), site, facts["instructor"])
        instructor.goto(f"{site.url}/courses/{facts['course']}/settings/platform/")
        check(instructor, "Learning platform")
        visit(instructor, lms, "teacher", picking=True)
        check(instructor, "Pick a set")
