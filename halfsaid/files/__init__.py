"""Users' text files and tables: CSV, TSV and xlsx."""
