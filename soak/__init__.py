"""Long runs of the real agent on loopback. docs/reliability.md says how to run them."""
