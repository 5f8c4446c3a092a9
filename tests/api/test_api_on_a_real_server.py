import contextlib
import json
import os
import re
import subprocess

import pytest

from tests.support import services

CLASS = """
import json
from tests.api.calling import token_of
from tests.support.cast import *
cast = Cast()
answer(cast.student, new_set(cast.course, title="Week 1"), HALF_RIGHT)
for number in range(120):
    cast.course.enrolments.create(student_id=f"x{number}", listed=True)
print(json.dumps({"TIRAGE_COURSE": str(cast.course.pk), "TIRAGE_TOKEN": token_of(cast.instructor, can_write=False)}))
"""


@pytest.fixture(scope="module")
def variables():
    with contextlib.closing(services.Site()) as site:
        yield json.loads(site.python(CLASS)) | {"TIRAGE_URL": site.url, "no_proxy": "127.0.0.1"}


def example(language):
    return re.search(f"```{language}\n(.*?)```", (services.ROOT / "docs/api.md").read_text(), re.DOTALL)[1]


def test_the_pandas_example_reads_every_page(variables, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    exec(example("python"), made := {})
    grades = made["grades"].set_index("student_id")
    assert (len(grades), grades["Week 1"]["007"], grades["total"]["007"]) == (122, 5, 50)


def test_the_r_example_reads_every_page(variables):
    rscript = services.program("Rscript", "r-base-core")
    if subprocess.run([rscript, "-e", "library(jsonlite)"], capture_output=True).returncode:
        raise services.MissingProgram("this needs R's package jsonlite (Debian: r-cran-jsonlite)")
    code = (
        example("r") + 'cat(nrow(grades), unlist(grades[grades$student_id == "007", c("Week 1", "total")]))'
    )
    done = subprocess.run(
        [rscript, "-"], input=code, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.stdout == "122 5 50", done.stderr
