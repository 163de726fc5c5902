"""From paths to outcomes: the kinds of file, the jobs that they hold, and the ways of running those."""
