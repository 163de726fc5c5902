"""Points that meet the givens of a statement: numbers, and small tables for its functions."""
