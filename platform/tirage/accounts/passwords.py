"""Password hashing."""

from django.contrib.auth.hashers import Argon2PasswordHasher


class Hasher(Argon2PasswordHasher):
    """Argon2id at OWASP's figures. Django's own would need 100 MB for each student signing in."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1
