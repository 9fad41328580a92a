"""The tools and prompts that the model is given, in chat and in scheduled runs."""
