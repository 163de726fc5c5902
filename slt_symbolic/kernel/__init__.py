"""The trusted kernel: only its rules make facts.

Every term has a value and is defined or not. A relation is false where a side is undefined, and the
connectives are those of classical logic. docs/trust.md states the meaning in full.
"""
