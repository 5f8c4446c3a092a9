decision <- if (p_value < {{alpha}}) "reject" else "keep"
