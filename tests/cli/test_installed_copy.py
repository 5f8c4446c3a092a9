"""The wheel, away from the checkout."""

import os
import pty
import re
import shutil
import subprocess
import sys
import sysconfig
import urllib.request
import zipfile
from http.cookiejar import CookieJar

import pytest

from tests.support.services import ROOT, Process, free_port, listens


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The command and the options that run the wheel's code, and never the checkout's."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "wheel")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    # A folder on PYTHONPATH gives its libraries, and not its .pth file that points to the checkout.
    libraries = os.pathsep.join([str(folder / "wheel"), sysconfig.get_path("purelib")])
    environment = {"PYTHONPATH": libraries, "HOME": str(folder)}
    yield [folder / "venv" / "bin" / "python", "-m", "tirage"], {"env": environment, "cwd": folder}
    shutil.rmtree(folder)


MARKED = '{"exercise": "ci-mean-t", "seed": 1, "set": {"x": [1, 2, 6]}, "answers": {"mean": "3"}}'


@pytest.mark.parametrize(
    ("line", "given", "expected"),
    [
        ("list", "", "ci-mean-t"),
        ("list --markdown", "", "ci-mean-t"),
        ("draw ci-mean-t --set x=[1,2,6]", "", "mean = 3.00"),
        ("mark", MARKED, "25%"),
        ("check ci-mean-t --count 5", "", "sound"),
        ("functions", "", "t_quantile"),
        ("export ci-mean-t --format moodle --count 1", "", "<quiz>"),
        ("roster -", "ID,Name\n007,Sample Student\n", "007"),
    ],
)
def test_a_command_that_needs_no_site_runs_with_nothing_set_up(installed, line, given, expected):
    command, options = installed
    done = subprocess.run([*command, *line.split()], input=given, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    assert expected in done.stdout


def test_sweep_makes_no_site_where_there_is_none(installed, tmp_path):
    command, options = installed
    done = subprocess.run([*command, "sweep", "--data", tmp_path], capture_output=True, timeout=60, **options)
    assert (b"There is no site" in done.stderr, list(tmp_path.iterdir())) == (True, [])


def test_the_demo_has_its_pages_styles_exercises_and_translations(installed):
    (command, options), port = installed, free_port()
    demo = Process([*command, "demo", "--port", port], **options)
    try:
        demo.wait_for(lambda: listens(port), "the demo")
        opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(CookieJar()))

        def text(address, **headers):
            url = address if "://" in address else f"http://127.0.0.1:{port}{address}"
            return opener.open(urllib.request.Request(url, headers=headers)).read().decode()

        assert "Mot de passe" in text("/sign-in/", **{"Accept-Language": "fr"})
        instructor, student = re.findall(r"http://\S+", demo.output())
        assert "Homework 2" in text(student)
        page = text("/exercises/1/")
        assert "--accent" in text(re.search(r'href="(/static/site.css[^"]*)"', page)[1])
        assert "<svg" in text(re.search(r'class="plot" src="([^"]+)"', page)[1])
        text(instructor)
        assert "Student 30" in text("/courses/1/gradebook/")
    finally:
        demo.stop()
    demo_folder = next(options["cwd"].rglob("tirage.sqlite3")).parent
    refused = subprocess.run(
        [*command, "serve", "--port", str(port), "--data", demo_folder], capture_output=True, **options
    )
    assert b"holds the demo" in refused.stderr


def test_serve_prints_the_first_administrators_link_on_a_terminal_and_never_in_a_log(installed):
    (command, options), port = installed, free_port()
    serve = [*command, "serve", "--port", str(port)]
    logged = Process(serve, **options)
    try:
        logged.wait_for(lambda: listens(port), "the site")
    finally:
        logged.stop()
    assert ("invite-admin" in logged.output(), "/link/" in logged.output()) == (True, False)
    advice = re.search("Run: (.*)", logged.output())[1]
    assert f"127.0.0.1:{port}/link/" in subprocess.check_output(advice, shell=True, text=True, **options)

    screen, terminal = pty.openpty()
    serve[-1] = str(port := free_port())
    site = Process(["sh", "-c", f'exec "$@" > {os.ttyname(terminal)}', "sh", *serve], **options)
    try:
        site.wait_for(lambda: listens(port), "the site")
        link = re.search(r"http://\S+/link/\S+", os.read(screen, 4000).decode())[0]
        assert "Administrator" in urllib.request.urlopen(link).read().decode()
    finally:
        site.stop()
        os.close(screen)
        os.close(terminal)
