"""The exercise format: expressions, drawing, working, words and plots."""
