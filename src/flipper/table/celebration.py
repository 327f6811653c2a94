"""The end of a game: its champion, a badge for everybody, the reel, and the cup."""

from flipper.rules.common import Outcome
from flipper.table.announcements import Announcer
from flipper.table.badges import badges
from flipper.table.happenings import GameOver
from flipper.table.host import Host
from flipper.table.scorekeeper import Scorekeeper
from flipper.table.stage import Stage


def celebrate(stage: Stage, scores: Scorekeeper, announcer: Announcer, host: Host, outcome: Outcome) -> None:
    board = host.board()
    over = GameOver(stage.now_s, outcome.winners, tuple(seat.cards for seat in board.seats), outcome.reason)
    names = stage.named(outcome.winners)
    if host.game:
        scores.save(host.game)
        headline = f"{names} is the Champion!" if len(outcome.winners) == 1 else f"{names} share the win!"
    else:
        best_s = min((time_s for time_s in board.practice_s if time_s is not None), default=None)
        headline = "Better luck next time" if best_s is None else f"Best for {names}: {best_s:.2f} s"
    cup = scores.ledger.cup
    if cup.winners:
        headline = f"{stage.named(cup.winners)} {'wins' if len(cup.winners) == 1 else 'share'} the Cup!"
    stage.emit(over)
    stage.show(
        "over",
        headline,
        over=over,
        badges=badges(scores.log, scores.places) if host.game else (),
        reel=host.reel.moments,
    )
    announcer.sound("champion", line="cup_champion" if cup.winners else "", seats=cup.winners)
