"""The ledger of what scribes have earned and been paid, and pay runs."""
