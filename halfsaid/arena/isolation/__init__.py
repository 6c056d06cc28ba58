"""Users' code, run in processes that can be ended whatever it does."""
