balance <- if (sp > se) "higher" else "lower"
