"""Views speak HTTP; the rules are in the modules of the app itself."""
