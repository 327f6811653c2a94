"""Who is known: their files, their seats, renaming and forgetting."""
