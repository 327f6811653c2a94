"""The tracks: each builds numbered scenes in a folder, asks a dealer about them, and scores the answers."""
