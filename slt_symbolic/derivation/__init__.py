"""Verdicts on claims, blocks and files, and the catalogue."""
