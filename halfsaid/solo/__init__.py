"""One person against bots: saves, names and statistics, for the browser and the terminal."""
