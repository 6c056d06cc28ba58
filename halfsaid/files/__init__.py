"""Users' text files and spreadsheets: CSV, TSV and xlsx."""
