from django.core.management import BaseCommand, call_command

from tirage.accounts.links import invite
from tirage.accounts.models import Invitation


class Command(BaseCommand):
    help = "Print a one-time link that creates an administrator. TIRAGE_URL gives the site's address."

    def handle(self, *args: object, **options: object) -> None:
        call_command("migrate", verbosity=0)
        self.stdout.write(invite(Invitation.Role.ADMIN))
