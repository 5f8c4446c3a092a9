"""People: signing in, invitations and passwords."""
