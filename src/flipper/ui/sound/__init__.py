"""What the window says and plays."""
