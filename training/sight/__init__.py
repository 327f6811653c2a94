"""What the training of the two networks of sight shares."""
