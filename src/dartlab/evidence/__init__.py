"""Refs, the bounded journal and the outcome ledger."""
