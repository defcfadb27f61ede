"""Drawing: the theme, text, shapes and both boards. Nothing here knows of input or the network."""
