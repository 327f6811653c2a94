"""Fits the calibrator that gives the onset network's peaks their chances. See models/hearing.md."""
