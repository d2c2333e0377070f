"""The web face: a typed JSON API, and a page that draws step kinds."""
