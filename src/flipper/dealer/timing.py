"""The rulings' durations."""

FALSE_START_BEFORE_S = 0.5
FALSE_START_AFTER_S = 0.15
LOOK_S = 0.4  # a call, or a little one's wrong action, that comes sooner after the reveal was made without looking
LOCK_OUT_S = 0.75
RACE_S = 4.0
EACH_MORE_ACTION_S = 1.5

SAME_TIME_S = 0.05  # calls this close to the earliest are equal
SHORT_CALL_LASTS_S = 0.55  # "Flip Flap" at an ordinary pace: hearing reports only when a call begins
SHORT_CALL_FINAL_AFTER_S = 0.4
