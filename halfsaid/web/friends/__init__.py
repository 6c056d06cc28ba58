"""Games with guests on the home network, which are called "tables".

This package decides who may reach a table, pushes its changes to each seat, and moves its bots.
"""
