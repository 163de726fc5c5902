"""The arithmetic behind `certified`. Every result holds the true value, at any precision.

`programs` turns a term into a function of its variables. What flows through it is a rational, a ball or a
`Span` (`reals`), a function on a piece of an integral (`patches`), or one near an open end (`germs`).
"""
