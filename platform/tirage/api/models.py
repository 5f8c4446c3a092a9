"""The tokens with which programs act for a person."""

from django.db import models

from tirage.accounts.models import User


class Token(models.Model):
    """Only the digest of its secret is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    password_digest = models.CharField(max_length=64)  # Of the account's password hash when it was made.
    can_write = models.BooleanField(default=False)
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name
