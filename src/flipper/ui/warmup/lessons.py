"""What the warm-up shows and says for each action."""

from collections.abc import Sequence
from dataclasses import dataclass

from flipper.events import CALLS, CLAP, FLIP_FLAP, FLIP_FLAP_FLOP, RASPBERRY, SLAP, WHISTLE
from flipper.settings.settings import NOISES
from flipper.ui import art
from flipper.warmup.live_host import Answered, WarmUpView
from flipper.warmup.plans import Turn
from flipper.warmup.vetting import BlemishKind
from flipper.words import action_words

CHEERS = ("Got it! Again!", "Great! Once more!", "Super! One more!")


@dataclass(frozen=True)
class CardLesson:
    faces: tuple[str, ...]  # shown together when the card is met, and then one for each take
    rule: str
    how: str


_LESSONS = {
    SLAP: CardLesson(("cockroach",), "A cockroach? SLAP!", "Slap right in front of you, and not in the middle."),
    CLAP: CardLesson(("fly",), "A fly? CLAP!", "One big clap, with your hands up high."),
    WHISTLE: CardLesson(("bird_red", "bird_blue"), "A bird? WHISTLE!", "One short whistle, or just have a try."),
    RASPBERRY: CardLesson(
        ("bean", "bean_cockroach", "bean_fly", "bean_bird"),
        "A bean? TOOT!",
        "Blow a raspberry. A bean in costume is still a bean!",
    ),
    FLIP_FLAP: CardLesson(("face_0",) * 2, 'Two the same? "FLIP FLAP!"', "Say it as you will in the game."),
    FLIP_FLAP_FLOP: CardLesson(("face_0",) * 3, 'Three the same? "FLIP FLAP FLOP!"', "Say it in one breath."),
}


def lesson_of(action: str) -> CardLesson:
    animal, noise = NOISES.get(action, action), action_words(action)
    rule = f"The {animal}? {noise.upper()}!" if action in NOISES else f"Make the {noise}'s noise!"
    wild = CardLesson((animal if animal in art.CARD_IDS else "back",), rule, "Short and loud, and all the same way.")
    return _LESSONS.get(action, wild)


def headline(view: WarmUpView, turn: Turn, name: str) -> str:
    if view.phase == "meet_card":
        return lesson_of(turn.action).rule
    if view.phase == "get_ready" and not (view.last and view.last.fault is None):
        return f"Get ready, {name}..."  # a child who read "clap!" now would clap before anybody was listening
    if turn.stand_in:
        return f"{name}, make your own noise!"
    if turn.pitch:
        return f"{name}, whistle {turn.pitch.upper()}!"
    deed = action_words(turn.action)
    return f'{name}, say "{deed}"!' if turn.action in CALLS else f"{name}, {deed}!"


def remark(view: WarmUpView, turn: Turn, names: Sequence[str], *, sees: bool) -> str:
    deed = action_words(turn.action)
    if view.last and view.last.fault:
        return _complaint(view.last, names, deed)
    if view.takes:
        return CHEERS[(view.takes - 1) % len(CHEERS)]
    if view.phase == "meet_card":
        return lesson_of(turn.action).how
    if turn.stand_in:
        return f'No {deed}? No problem! Blow, or say "tweet", the same way each time.'
    if turn.pitch:
        return f"Two of you whistle alike. Go {turn.pitch}, now and in the game!"
    if turn.offers_stand_in and sees:
        return "Can't whistle? Hold up your hand."
    if turn.action == SLAP:
        return "Right in front of you, now and in the game."
    return "Now!" if view.phase == "go" else "Go when the card turns over."


def refusal(kind: BlemishKind, name: str, other: str | None) -> str:
    """Why a take or a name does not count. `other` is whoever may have answered in their place."""
    if kind == "two_at_once":
        return f"I heard two at once. Only {name}, and only one!"
    return f"Was that {other}? Only {name}, please!" if other else f"Somebody was talking. Only {name}, please!"


def _complaint(answer: Answered, names: Sequence[str], deed: str) -> str:
    name = names[answer.turn.seat]
    if answer.fault == "refused":
        return answer.reason if answer.turn_over else f"{answer.reason} Try a different noise!"
    if answer.turn_over:
        return "Never mind! On we go."
    if answer.fault == "somebody_else" and answer.turn.action == SLAP:
        return f"Only {name}, and right in front of you!"
    if answer.fault in ("two_at_once", "talked_over", "somebody_else"):
        return refusal(answer.fault, name, None if answer.by is None else names[answer.by])
    if answer.fault == "silence":
        return f"I'm waiting for you, {name}. Make it big!"
    if answer.heard_as:
        return f"That was a {action_words(answer.heard_as)}. I need a {deed}!"
    return f"That wasn't a {deed}. Try again!"
