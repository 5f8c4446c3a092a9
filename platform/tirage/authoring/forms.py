"""The forms that start an exercise."""

from pathlib import Path, PurePath
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from exercises.folders import read_files
from tirage.accounts.models import User
from tirage.authoring.archives import MAX_ZIP_BYTES, read_zip
from tirage.courses import library

STARTERS = {
    "one-sample": _("A sample, and two numbers to work out"),
    "probability": _("A probability, and a choice"),
}


class NewExerciseForm(forms.Form):
    start = forms.ChoiceField(label=_("Start from"), initial="one-sample")
    title = forms.CharField(
        label=_("Title"),
        max_length=120,
        required=False,
        help_text=_("Leave it empty to keep the original's."),
    )

    def __init__(self, user: User, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.entries = {str(entry.exercise.pk): entry for entry in library.entries(user)}
        groups: dict[str, list] = {str(_("Small templates")): list(STARTERS.items())}
        for key, entry in self.entries.items():
            groups.setdefault(entry.topic, []).append((key, entry.words.title))
        self.fields["start"].choices = list(groups.items())  # type: ignore[attr-defined]

    def original(self) -> tuple[str, dict[str, str]]:
        """The name and the files of the exercise to start from."""
        start = self.cleaned_data["start"]
        if start in STARTERS:
            return start, read_files(Path(__file__).with_name("starters") / start)
        return self.entries[start].exercise.name, dict(self.entries[start].definition.files)


class ImportForm(forms.Form):
    archive = forms.FileField(
        label=_("Zip of the exercise's folder"),
        help_text=_("It holds exercise.toml, a file of words such as en.md, and any CSV files."),
        widget=forms.FileInput({"accept": ".zip"}),
    )


def uploaded_folder(upload: UploadedFile) -> tuple[str, dict[str, str]]:
    folder, files = read_zip(upload.read(MAX_ZIP_BYTES + 1))
    return folder or PurePath(upload.name or "").stem, files
