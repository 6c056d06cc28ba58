"""The web server for playing in a browser, and in `static/` the page that it serves."""
