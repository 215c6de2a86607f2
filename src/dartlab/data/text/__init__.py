"""The text of filings, by section."""
