"""LaTeX. Formulas and notes are set from the syntax tree, which keeps the author's form."""
