"""What is written from a deck: a copy of it, new notes and a contact sheet."""
