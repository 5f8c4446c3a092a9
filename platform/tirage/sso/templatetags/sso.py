"""Lets pages offer single sign-on where it is set up."""

from django import template
from django.utils.translation import gettext as _

from tirage.sso.settings import CONFIGURATION

register = template.Library()


@register.simple_tag
def sso_label() -> str:
    """The words on the button, or nothing if there is none."""
    if not CONFIGURATION:
        return ""
    if not CONFIGURATION.name:
        return _("Sign in through your university")
    return _("Sign in through %(name)s") % {"name": CONFIGURATION.name}
