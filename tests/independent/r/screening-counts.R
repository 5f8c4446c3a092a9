meaning <- if (tp > fp) "likely" else "raised"
