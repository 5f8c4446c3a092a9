"""Running a site: health, metrics, backups and personal data."""
