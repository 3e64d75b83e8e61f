"""The storygraph command: arguments in, terminal output out, no logic."""
