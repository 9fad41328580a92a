"""Wiring for a laptop and for AWS. No rule of the product lives here."""
