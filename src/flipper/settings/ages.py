"""What the players' ages change, unless the table has turned `by_age` off."""

from dataclasses import replace

from flipper.profile import Age, Profile
from flipper.settings.pace import calmed
from flipper.settings.settings import Settings

# How much sooner than a child of seven each is assumed to react. The automatic handicaps correct it from there.
AHEAD_S: dict[Age | None, float] = {"little": 0.0, "big": 0.2, "grown_up": 0.35, None: 0.2}


def little_seats(settings: Settings, profile: Profile) -> tuple[int, ...]:
    """They are never locked out."""
    return tuple(seat for seat, player in enumerate(profile.players) if settings.by_age and player.age == "little")


def paced(settings: Settings, profile: Profile) -> Settings:
    return replace(settings, durations=calmed(settings.durations)) if little_seats(settings, profile) else settings


def wants_hints(settings: Settings, profile: Profile) -> bool:
    game = "flip-flap-flop" if settings.game == "flip-flap-flop" else "birds"
    return game in settings.first_time or bool(little_seats(settings, profile))


def leads_by_age_s(settings: Settings, profile: Profile) -> tuple[float, ...] | None:
    """By seat. None unless a child races somebody older, and the table has set no handicaps by hand."""
    ages = [player.age for player in profile.players]
    leads_s = tuple(AHEAD_S[age] for age in ages)
    uneven = len(set(leads_s)) > 1 and bool({"little", "big"} & set(ages))
    return leads_s if uneven and settings.by_age and not any(settings.handicaps_s.values()) else None
