"""Reading iCalendar recurrence rules (RFC 5545)."""
