"""How forms look, and the fields that several apps use."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.functional import Promise


class Renderer(TemplatesSetting):
    form_template_name = "forms/fields.html"


class MomentInput(forms.DateTimeInput):
    """A date and a time on the clocks of the active time zone."""

    input_type = "datetime-local"

    def __init__(self) -> None:
        super().__init__({"min": "2000-01-01T00:00", "max": "2100-01-01T00:00"}, format="%Y-%m-%dT%H:%M")


class NumberField(forms.FloatField):
    """Takes a decimal point or a decimal comma, in any language."""

    widget = forms.TextInput(attrs={"inputmode": "decimal", "size": 6})

    def to_python(self, value: Any) -> Any:
        return super().to_python(value.replace(",", ".") if isinstance(value, str) else value)

    def prepare_value(self, value: Any) -> Any:
        return f"{value:g}" if isinstance(value, float) else value


def posted(request: HttpRequest) -> Any:
    """The data to bind a form to; unlike ``request.POST or None``, an empty post is still a post."""
    return request.POST if request.method == "POST" else None


def form_page(
    request: HttpRequest, form: forms.BaseForm, title: str | Promise, action: str | Promise, **context: object
) -> HttpResponse:
    """A page that is one form. `context` may hold ``intro``, ``back`` and the ``enrolment`` for the course's tabs."""
    return render(request, "forms/page.html", {"form": form, "title": title, "action": action, **context})
