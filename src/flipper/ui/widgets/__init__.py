"""What screens are drawn with. Nothing here knows of a screen."""
