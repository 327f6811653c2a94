"""What the table and the warm-up must know about the dealer's sound."""

SPEAKER_LATE_S = 0.3  # a wireless speaker or a television may be this late, and its driver will not say so
CALL_S = 0.45  # the longest "FLIPPER!"
