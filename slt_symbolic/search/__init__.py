"""Finds proofs and witnesses. Nothing here is trusted: facts come only from the rules of the kernel."""
