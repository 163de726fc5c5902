"""Quick numerical values. Nothing here is trusted: it guides the search, and the kernel has the last word."""
