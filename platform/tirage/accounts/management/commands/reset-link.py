from argparse import ArgumentParser

from django.core.management import BaseCommand, CommandError

from tirage.accounts.links import reset_link
from tirage.accounts.models import User


class Command(BaseCommand):
    help = "Print a one-time link with which a person chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: object, username: str, **options: object) -> None:
        try:
            self.stdout.write(reset_link(User.objects.get_by_natural_key(username)))
        except User.DoesNotExist:
            raise CommandError(f"Nobody has the username “{username}”.") from None
