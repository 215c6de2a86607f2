"""Clients of the services that data comes from."""
