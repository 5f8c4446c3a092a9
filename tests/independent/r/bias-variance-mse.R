better <- if (t2[3] < t1[3]) "second-on-average" else "first-on-average"
