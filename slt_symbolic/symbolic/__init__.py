"""The bounds that theorems mark: as SymPy expressions, as numbers, solved and compared."""
