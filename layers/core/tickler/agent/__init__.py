"""The tool loop, the model client and the clean-up of what a model writes. Knows no jobs."""
