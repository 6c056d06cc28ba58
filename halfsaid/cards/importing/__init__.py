"""Cutting sprite sheets and print-and-play PDFs into cards."""
