"""Strategies: each takes a context, a goal and a depth to a fact or to None. `relations` orders them."""
