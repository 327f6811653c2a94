"""The host of an evening: everything around the races that the engine judges. Begin at `table.Table`."""
