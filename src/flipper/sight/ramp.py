"""A threshold with a soft edge."""


def ramp(value: float, none_at: float, full_at: float, *, floor: float = 0.0) -> float:
    """`floor` at `none_at` and beyond, 1 at `full_at` and beyond, and a straight line between."""
    return floor + (1 - floor) * min(1.0, max(0.0, float(value - none_at) / (full_at - none_at)))
