import psycopg
from playwright.sync_api import expect

from tests.support.browsing import sign_in, stage

EXAM = """
exam = new_set(cast.course, "exam", room_code="blue")
facts |= {"page": exam.get_absolute_url(), "work": f"/sets/{exam.pk}/students/{cast.student.pk}/"}
"""


def tab_to(page, target):
    for _press in range(40):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"the keyboard never reaches {target}")


def start_by_keyboard(page, address):
    page.goto(address)
    tab_to(page, page.get_by_label("Room code"))
    page.keyboard.type("blue\n")
    expect(page.get_by_role("timer")).to_contain_text("59:")


def test_one_student_hands_in_by_keyboard_and_another_runs_out_of_time(production_site, new_page):
    site = production_site
    facts = stage(site, EXAM)
    classmate = sign_in(new_page(), site, facts["classmate"])
    start_by_keyboard(classmate, site.url + facts["page"])
    for box, text in zip(
        classmate.get_by_role("textbox").all(), ["1.58", "1.23", "0.70", "2.46"], strict=True
    ):
        tab_to(classmate, box)
        classmate.keyboard.type(text + "\n")  # Enter saves, and must not hand in.
    tab_to(classmate, classmate.get_by_label("I have finished"))
    classmate.keyboard.press("Space")
    tab_to(classmate, classmate.get_by_role("button", name="Hand in"))
    classmate.keyboard.press("Enter")
    expect(classmate.get_by_text("4 answers were received")).to_be_visible()

    student = sign_in(new_page(), site, facts["student"])
    start_by_keyboard(student, site.url + facts["page"])
    with psycopg.connect(site.environment["DATABASE_URL"]) as database:
        database.execute("UPDATE courses_sitting SET ends_at = now() + '8 s' WHERE handed_in_at IS NULL")
    student.reload()
    student.get_by_label("The sample mean").fill("1,58")
    student.get_by_label("standard deviation").fill("1.2.3")
    expect(student.locator("#time-announcer")).to_have_text("Time is up")
    expect(student.get_by_text("Time ran out on")).to_be_visible()
    expect(student.get_by_text("2 answers were received")).to_be_visible()
    expect(student.locator(".score")).to_have_count(0)

    staff = sign_in(new_page(), site, facts["instructor"])
    staff.goto(site.url + facts["work"])
    expect(staff.locator(".review .verdict")).to_have_text(["Correct", "Unreadable", "Blank", "Blank"])
    expect(staff.get_by_text("counted as blank")).to_be_visible()
    staff.goto(site.url + facts["page"] + "edit/")
    staff.get_by_role("button", name="Release the results").click()
    expect(staff.get_by_role("button", name="Withhold")).to_be_visible()
    for page, score in ((student, "2.5 / 10"), (classmate, "10 / 10")):
        page.reload()
        expect(page.locator(".heading .score")).to_have_text(score)
