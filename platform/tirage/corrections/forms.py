from django import forms
from django.utils.translation import gettext_lazy as _

MAX_LENGTH = 4000


class ReportForm(forms.Form):
    text = forms.CharField(
        label=_("What seems to be wrong?"),
        max_length=MAX_LENGTH,
        widget=forms.Textarea({"rows": 6}),
        help_text=_(
            "Say which part it is, and how you worked it. The staff see your numbers and your attempts."
        ),
    )


class ReplyForm(forms.Form):
    text = forms.CharField(label=_("Your reply"), max_length=MAX_LENGTH, widget=forms.Textarea({"rows": 5}))
