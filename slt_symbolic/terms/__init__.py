"""The core language: simply typed terms with nameless bound variables."""
