"""What the players' ages change: with `by_age` a little one's pace, hints and forgiveness, and any `head_starts`."""

from dataclasses import replace

from flipper.profile import Age, Profile
from flipper.settings.pace import calmed
from flipper.settings.settings import Settings

# How much sooner than a child of seven each is assumed to react.
AHEAD_S: dict[Age | None, float] = {"little": 0.0, "big": 0.2, "grown_up": 0.35, None: 0.2}
LITTLE_HINT_AFTER_S = 1.2


def little_seats(settings: Settings, profile: Profile) -> tuple[int, ...]:
    return tuple(seat for seat, player in enumerate(profile.players) if settings.by_age and player.age == "little")


def paced(settings: Settings, profile: Profile) -> Settings:
    return replace(settings, durations=calmed(settings.durations)) if little_seats(settings, profile) else settings


def hints_after_s(settings: Settings, profile: Profile) -> float | None:
    """At once in somebody's first game. Later only for little ones, and only if nobody has finished by then."""
    game = "flip-flap-flop" if settings.game == "flip-flap-flop" else "birds"
    return 0.0 if game in settings.first_time else LITTLE_HINT_AFTER_S if little_seats(settings, profile) else None


def ages_differ(profile: Profile) -> bool:
    """Whether a child races somebody older."""
    ages = {player.age for player in profile.players}
    return len({AHEAD_S[age] for age in ages}) > 1 and bool({"little", "big"} & ages)


def waits_by_age_s(settings: Settings, profile: Profile) -> tuple[float, ...]:
    """By seat: what is added to their finishes. Nothing until the table chooses it, or where it has set its own."""
    chosen = settings.head_starts and ages_differ(profile) and not any(settings.handicaps_s.values())
    leads_s = [AHEAD_S[player.age] * chosen for player in profile.players]
    return tuple(lead_s - min(leads_s) for lead_s in leads_s)
