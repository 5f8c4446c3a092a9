"""What the bodies of requests and answers have in common."""

from datetime import datetime
from typing import Annotated, Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import AfterValidator, AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field

from tirage.api.problems import Invalid


class Given(BaseModel):
    """A request's body. A misspelt field is refused, since ignoring it could leave a deadline unchanged."""

    model_config = ConfigDict(extra="forbid", strict=True)

    def sent(self, *but: str) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True, exclude=set(but))


class Shown(BaseModel):
    model_config = ConfigDict(from_attributes=True, json_schema_serialization_defaults_required=True)


def optional(**constraints: Any) -> Any:
    """A field that may be left out, which is not the same as null. Read it with `Given.sent`."""
    return Field(default_factory=lambda: None, **constraints)


def _read_moment(value: object) -> datetime:
    moment = datetime.fromisoformat(value.upper()) if isinstance(value, str) else None
    if not (moment and moment.tzinfo and 2000 <= moment.year <= 2100):
        raise ValueError(_("Give a date from 2000 to 2100 with its offset, as in 2027-03-01T18:00:00+01:00."))
    return moment.replace(microsecond=0)  # Forms compare whole seconds.


Id = Annotated[int, Field(ge=1, le=2**53)]
GivenMoment = Annotated[AwareDatetime, BeforeValidator(_read_moment)]
Moment = Annotated[datetime, AfterValidator(timezone.localtime)]  # The loaders set the course's time zone.


def validated(blank: forms.BaseForm, sent: dict[str, Any]) -> Any:
    """Binds a page's form as a browser would: what was not sent keeps the value that the page shows."""
    if foreign := sent.keys() - blank.fields.keys():
        raise Invalid({name: [_("This field does not apply here.")] for name in sorted(foreign)})
    blank.data, blank.is_bound = {name: blank[name].initial for name in blank.fields} | sent, True
    blank.full_clean()
    if blank.errors:
        raise Invalid({name: [str(text) for text in texts] for name, texts in blank.errors.items()})
    return blank
