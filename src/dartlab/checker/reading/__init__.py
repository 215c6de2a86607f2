"""From text to claims. Nothing here knows any figure, so nothing can be bent to fit one."""
