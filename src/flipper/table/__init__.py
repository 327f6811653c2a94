"""What every game shares: flips, races, disputes, pauses, signals and the view."""
