"""SMS, WhatsApp, Slack, Telegram and the console, behind one protocol."""
