"""What a person is told: receipts, listings, deliveries and help. Nothing here changes anything."""
