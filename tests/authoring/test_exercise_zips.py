import io
import struct
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from exercises.folders import find
from tests.authoring.drafting import FILES, MATHS, WORDS, changed, new_draft, press, zipped
from tests.support.cast import signed_in
from tirage.authoring.models import OwnExercise


def upload(cast, content):
    address = reverse("import-exercise", args=[cast.course.pk])
    return signed_in(cast.instructor).post(address, {"archive": SimpleUploadedFile("mine.zip", content)})


def test_an_export_is_the_folder_that_the_command_line_reads_and_imports_unchanged(cast, tmp_path):
    files = {**FILES, "trees.csv": "espèce;x\nchêne;1,5\n"}
    content = (
        signed_in(cast.assistant)
        .get(reverse("draft-zip", args=[new_draft(cast.instructor, files).pk]))
        .content
    )
    zipfile.ZipFile(io.BytesIO(content)).extractall(tmp_path)
    assert find(str(tmp_path / "halving")).files == files
    upload(cast, content)
    assert [own.files for own in OwnExercise.objects.all()] == [files, files]


@pytest.mark.parametrize("folder", ["", "repository/halving/", "halving\\"])
def test_a_folder_is_read_as_windows_macos_or_git_zip_it(cast, folder):
    files = {
        "exercise.toml": "\ufeff" + MATHS.replace("\n", "\r\n"),
        "en.md": WORDS,
        "README.md": "Mine",
        "._a.csv": b"\xff",
    }
    upload(cast, zipped({folder + name: text for name, text in files.items()} | {"__MACOSX/._en.md": b"\0"}))
    assert OwnExercise.objects.get().files == FILES


def test_a_zip_can_replace_a_draft(cast):
    own, newer = new_draft(cast.instructor), changed("x / 2", "x / 4")
    press(cast.instructor, own, "import", archive=SimpleUploadedFile("a.zip", zipped(newer)))
    assert own.files == newer


def understated():
    """A zip whose directory says that ten million bytes are ten."""
    content = bytearray(zipped({"exercise.toml": "#" * 10**7}))
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 10)
    return bytes(content)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"not a zip", "not a zip"),
        (lambda: b"x" * 2_200_000, "larger than 2 MB"),
        (lambda: zipped({**FILES, "a.csv": "0" * 10**7}), "Unpacked, the files are larger"),
        (understated, "is damaged"),
        (lambda: zipped(FILES, zipfile.ZIP_BZIP2), "unusual compression"),
        (lambda: zipped({**FILES, "../en.md": ""}), "leads out of its folder"),
        (lambda: zipped({"/tmp/exercise.toml": MATHS}), "leads out of its folder"),
        (lambda: zipped({"a/exercise.toml": "", "b/exercise.toml": ""}), "several exercises"),
        (lambda: zipped({"en.md": WORDS}), "no exercise.toml"),
        (lambda: zipped({"exercise.toml": MATHS}), "the words are missing"),
        (lambda: zipped({str(number): "" for number in range(2001)}), "more than 2000 files"),
        (lambda: zipped({**FILES, "en.md": b"# \xe9"}), "en.md is not UTF-8"),
        (lambda: zipped({**FILES, "en.md": "# \0"}), "en.md is not UTF-8"),
        (lambda: zipped({**FILES, "my data.csv": "x\n1"}), "rename “my data.csv”"),
    ],
)
def test_a_bad_zip_is_refused_with_its_cause(cast, make, cause):
    assert cause in upload(cast, make()).text
    assert not OwnExercise.objects.exists()
