"""Where a tournament's games are played: this machine's processes, or a Dask cluster."""
