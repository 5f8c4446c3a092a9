"""The site: settings, pages, tasks and the command line."""
