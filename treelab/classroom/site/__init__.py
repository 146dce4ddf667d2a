"""The lessons as static web pages, which need no Python, no server and no network."""
