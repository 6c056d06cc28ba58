"""The tables that a server holds. A solo game is at a table with no guests.

Each table has one thread, its `Owner`, which alone changes it: requests hand it their work, and
between them it moves the bots and keeps the clock.
"""
