"""Everything that reads what people type. Nothing here reads a clock or the store."""
