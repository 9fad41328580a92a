"""What can be done to jobs and people, with receipts. Chat, CLI and pages all use these."""
