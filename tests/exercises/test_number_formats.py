import re

import pytest

from tests.exercises.small import exercise, one_step, sheet


def written(value, placeholder, language):
    toml = one_step("2.675").replace("[steps]", f'[steps]\nv = "{value}"')
    html = sheet(exercise(toml, {"solution": placeholder}, language), language).html("solution")
    return re.sub(r"<[^>]*>", "", html).replace("\u202f", "_")


@pytest.mark.parametrize(
    ("value", "placeholder", "english", "others"),
    [
        ("0", "{{y}}", "2.68", "2,68"),
        ("1 / 3", "{{v}}", "0.333333", "0,333333"),
        ("-1.005", "{{v:2}}", "−1.01", "−1,01"),
        ("-0.001", "{{v:2}}", "0.00", "0,00"),
        ("0.09996", "{{v:3s}}", "0.100", "0,100"),
        ("1.97e-9", "{{v:3s}}", "1.97 × 10⁻⁹", "1,97 × 10⁻⁹"),
        ("1085.5", "{{v}}", "1085.5", "1085,5"),
        ("1234567", "{{v}}", "1_234_567", "1_234_567"),
        ("0.0875", "{{v:1%}}", "8.8%", "8,8_%"),
        ("-1.5", "{{v:()}}", "(−1.5)", "(−1,5)"),
        ("1.5", "{{v:2+}}", "+1.50", "+1,50"),
        ("[1.5, 2]", "{{v}}", "1.5, 2", "1,5; 2"),
        ("1.5", "$0.5 + {{v}}$", "0.5+1.5", "0,5+1,5"),
    ],
)
def test_numbers_are_written_as_each_language_expects(value, placeholder, english, others):
    assert written(value, placeholder, "en") == english
    assert {written(value, placeholder, language) for language in ("fr", "es", "cs")} == {others}


def test_code_and_data_files_keep_the_decimal_point_in_every_language():
    more = '[data.d]\nv = "[x / 8]"\n[code]\nr = "y <- {{y}}"'
    french = sheet(exercise(one_step("x / 8", more=more), language="fr"), "fr")
    assert (french.csv("d"), french.code()) == ("v\n0.25\n", {"r": "y <- 0.25"})
