"""Lets guests in from the home network: who may reach a table, and how often."""
