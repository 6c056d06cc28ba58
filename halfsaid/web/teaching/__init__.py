"""The server's side of a deck's screen, where its owner sees what the bots see and teaches them."""
