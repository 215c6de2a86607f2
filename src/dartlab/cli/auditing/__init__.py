"""The audit: a question set sent through the HTTP API, and a report of what came back."""
