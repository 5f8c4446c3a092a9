"""Which account belongs to whom at the provider."""

from django.db import models

from tirage.accounts.models import User


class Identity(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="sso_identities", db_index=False)
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_a_subject"),
            models.UniqueConstraint(fields=["user", "issuer"], name="one_subject_an_account"),
        ]

    def __str__(self) -> str:
        return f"Identity {self.pk}"
