"""How often the table let the awards of a recorded game stand."""

from collections.abc import Iterable

from flipper.events import Verdict
from flipper.journal.agreement import Agreement, agreement, judged
from flipper.journal.entries import Judged
from flipper.recording.reader import Recording


def agreement_with(recording: Recording, verdicts: Iterable[Verdict]) -> Agreement:
    """`verdicts` are the recorded ones, or new ones for the same races."""

    def views(verdicts: Iterable[Verdict]) -> list[Judged]:
        return [view for verdict in verdicts if (view := judged(verdict, range(recording.profile.seats)))]

    return agreement(recording.rulings, views(verdicts), views(recording.verdicts.values()))
