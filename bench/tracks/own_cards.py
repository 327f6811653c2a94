"""The track of real cards: a family flips at its own pace, and the dealer is not told what the cards ask for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bench.clips import RATE, Corpus, SoundClip
from bench.family.mixing import Casting
from bench.family.scripts import QUIET_S, Json, card_race, deal_needs, truth_of
from bench.tracks import score
from bench.tracks.races import Played, Races, chatter
from flipper.simulator.acts import FEINT, GATHER, SQUARE, TOSS, Act

# All are assumptions, and all but the first are ranges of seconds.
FEINTS = 0.1  # a player's chance, at a flip with no special
TOSSED_WITHIN_S = (0.35, 0.7)  # after the round's time, which is only roughly that of the toss
LOOKS_S = (1.3, 2.4)  # at a flip with no special, before the next
GATHERS_AFTER_S, HANDLES_S, BETWEEN_S, SETTLES_S = (0.8, 1.4), (0.5, 0.9), (0.3, 0.6), (0.7, 1.4)
LONGEST_TOSS_S = 0.7  # a longer recording of cards is of a pile


def card_sounds(corpus: Corpus) -> dict[str, list[SoundClip]]:
    """By what is done with them."""
    clips = corpus.noises({"cards"})
    tosses = [clip for clip in clips if len(clip.samples()) / RATE < LONGEST_TOSS_S]
    piles = [clip for clip in clips if clip not in tosses]
    return {TOSS: tosses, GATHER: piles, SQUARE: piles}


@dataclass(frozen=True)
class OwnCardRaces(Races):
    """Half of the flips have no special. The winner gathers the pile and squares it, and waits for no ruling."""

    scored = staticmethod(score.own_cards)

    def rounds(
        self, rng: np.random.Generator, corpus: Corpus, casting: Casting, seats: int, ages: Sequence[str]
    ) -> tuple[list[Json], list[Played], float]:
        rounds, played, start_s, draw, sounds = [], [], QUIET_S, rng.uniform, card_sounds(corpus)
        for is_race in rng.permutation([True, False] * self.races):
            needs = deal_needs(rng, seats) if is_race else []
            handling = [Act(start_s + draw(*TOSSED_WITHIN_S), seat, TOSS, 0.4) for seat in range(seats)]
            reveal_s = max(act.t for act in handling)
            acts = card_race(rng, seats, reveal_s, needs) if needs else []
            truth = truth_of(acts, needs, np.inf) | {"deeds": [vars(act) for act in acts], "reveal": reveal_s}
            last_s = max([reveal_s, *(act.t for act in acts)])
            end_s = last_s + draw(*LOOKS_S)
            if (winner := truth["winner"]) is not None:
                handling.append(gather := Act(last_s + draw(*GATHERS_AFTER_S), winner, GATHER, draw(*HANDLES_S)))
                handling.append(Act(gather.t + gather.lasts_s + draw(*BETWEEN_S), winner, SQUARE, draw(*HANDLES_S)))
                end_s = handling[-1].t + handling[-1].lasts_s + draw(*SETTLES_S)
            still = sorted(set(range(seats)) - {act.seat for act in acts})
            feints = [Act(reveal_s + draw(0.4, 0.9), seat, FEINT, 0) for seat in still if rng.random() < FEINTS]
            sounding = [(act, casting.racing_take(act)) for act in acts]
            sounding += [(act, sounds[act.action][rng.integers(len(sounds[act.action]))]) for act in handling]
            played.append(Played(sounding + chatter(rng, corpus, reveal_s, still), feints, truth))
            rounds.append({"reveal": start_s, "deadline": (start_s := end_s), "needs": None})
        return rounds, played, start_s + 1
