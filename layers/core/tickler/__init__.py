"""An assistant that you text to set reminders and recurring agent jobs."""
