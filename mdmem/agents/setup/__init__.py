"""Registering mdmem in an agent's project settings."""
