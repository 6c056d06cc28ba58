"""Tables with guests: who may reach them, what is pushed to each seat, and the bots' turns."""
