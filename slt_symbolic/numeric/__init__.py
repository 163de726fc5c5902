"""Numerical values. No verdict rests on them.

`certified` gives users' numbers, from the enclosures of `rigorous`. The other modules give the quick
estimates that guide the search.
"""
