"""The expression language: one syntax tree and one evaluator, for authors and for students."""
