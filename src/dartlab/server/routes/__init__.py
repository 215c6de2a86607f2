"""One module for each group of routes. They parse, call the layers below and present."""
