import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.scripted_senses import engine_for, gesture, inputs, race, rulings, sound, verdict_on

from flipper.dealer.race_dealer import RaceDealer
from flipper.engine import Conditions, rulings_over
from flipper.events import AudioBlock, Effort, Frame, Gap, Press, Race, Tick, Unseen, Verdict, end_of, start_of

HEARD = [sound(1.6, "clap"), sound(1.64, "clap"), sound(1.95, "slap"), sound(2.02, "slap")]
SEEN = [gesture(1.61, "clap", 0), gesture(1.63, "clap", 1), gesture(1.96, "slap", 1), gesture(2.01, "slap", 0)]


def verdicts(found):
    return [ruling for ruling in found if isinstance(ruling, Verdict)]


@settings(max_examples=8, derandomize=True, deadline=None)
@given(block=st.integers(1, 900))
def test_block_size_changes_no_ruling(block):
    both = race("clap", "slap")
    assert rulings(engine_for(HEARD, SEEN), both, block=block) == rulings(engine_for(HEARD, SEEN), both)


def test_live_a_verdict_waits_for_no_frame_that_could_not_belong_to_it():
    def judged_at(items):
        engine = engine_for(HEARD, SEEN)
        engine.open(race("clap", "slap"))
        return next((end_of(item), verdict) for item in items for verdict in verdicts(engine.push(item)))

    def slowly_filmed(phase, live):
        for item in sorted(inputs(block=10), key=end_of):
            if isinstance(item, AudioBlock):
                yield from (item, Tick(item.end_s))[: 1 + live]
            elif round(item.t * 30) % 2 == phase:
                yield item

    saved_s = []
    for phase in (0, 1):
        (filed_s, filed), (live_s, live) = (judged_at(slowly_filmed(phase, live)) for live in (False, True))
        assert live == filed and live_s <= filed_s
        saved_s.append(filed_s - live_s)
    assert max(saved_s) > 0.02


def test_live_the_eye_reads_a_frame_once_while_its_sound_is_on_the_way():
    engine, looked_s = engine_for(HEARD, SEEN), []
    engine.eye.push = lambda frame, push=engine.eye.push: looked_s.append(frame.t) or push(frame)
    engine.open(race("clap", "slap"))
    found, heard_s = [], 0.0
    for item in sorted(inputs(3.0, block=100), key=end_of):
        heard_s = item.end_s if isinstance(item, AudioBlock) else heard_s
        found += [*engine.push(item), *engine.push(Tick(heard_s))]
        assert not isinstance(item, Frame) or found or looked_s[-1] == item.t
    assert looked_s == sorted(set(looked_s))
    assert verdicts(found) == [verdict_on(race("clap", "slap"), HEARD, SEEN)]


def test_sound_that_begins_in_mid_step_is_heard_in_whole_steps():
    engine, blocks = engine_for([]), []
    engine.ear.push = lambda block: blocks.append(block) or []
    for item in inputs(0.2, block=7):
        if isinstance(item, AudioBlock) and item.start_s > 0.005:
            engine.push(item)
    assert blocks[0].start_s == pytest.approx(0.02) and blocks[-1].end_s == pytest.approx(0.2)


def with_unripe(engine, strokes):
    """The eye shows each of these from the first frame after it, until it has told of it."""
    eye, push = engine.eye, engine.eye.push

    def look(frame):
        told = push(frame)
        eye.unripe = [one for one in strokes if one in eye.waiting and one.t < frame.t]
        return told

    eye.push = look
    return engine


def test_a_stroke_that_is_plain_at_once_wins_before_it_is_told():
    claps_s = (0.1, 0.35, 1.6)  # the first two show that the camera's lag is still the measured one
    heard, seen = [sound(t, "clap") for t in claps_s], [gesture(t + 0.15, "clap", 1, 0.999) for t in claps_s]
    engines = (with_unripe(engine_for(heard, seen, lag_s=0.15), shown) for shown in ([], seen))
    (told,), (unripe,) = (verdicts(rulings(engine, race("clap"))) for engine in engines)
    assert told.winner == unripe.winner == 1
    assert unripe.decided_at_s < told.decided_at_s - 0.04


def test_cut_at_decided_at_the_verdict_stands():
    whole = verdict_on(race("clap", "slap"), HEARD, SEEN)
    assert whole.winner == 1
    assert verdicts(rulings(engine_for(HEARD, SEEN), race("clap", "slap"), length_s=whole.decided_at_s)) == [whole]


def test_a_race_may_be_opened_after_it_was_run():
    engine = engine_for(HEARD, SEEN)
    items = inputs(8.0)
    for item in items[:-10]:
        engine.push(item)
    engine.open(race("clap", "slap", reveal_known=False))
    assert [verdict.winner for item in items[-10:] for verdict in verdicts(engine.push(item))] == [1]


@pytest.mark.fault(5)
@pytest.mark.parametrize(
    ("gap", "why"), [(Gap(1.3, 1.4), "photo_finish"), (Gap(0.2, 0.3), "first"), (Gap(1.7, 1.8), "first")]
)
def test_a_result_that_could_hide_in_a_gap_is_a_photo_finish(gap, why):
    verdict = verdict_on(race("clap"), [sound(1.6, "clap", seat=1)], more=[gap])
    assert (verdict.why, verdict.sound_lost) == (why, why == "photo_finish")


@pytest.mark.fault(7)
def test_a_microphone_that_stops_gives_no_award_and_holds_nothing_up():
    engine = engine_for([])
    engine.open(race("clap"))
    items = [*inputs(1.2), *(Tick(tenth / 10) for tenth in range(12, 70))]
    assert [verdict.why for item in items for verdict in verdicts(engine.push(item))] == ["photo_finish"]


@pytest.mark.fault(7)
def test_a_camera_that_stops_leaves_the_race_to_the_ear():
    engine = engine_for([sound(1.6, "clap", seat=2)], [])
    engine.open(race("clap"))
    items = [item for item in inputs() if not isinstance(item, Frame) or item.t < 0.5]
    assert [verdict.winner for item in items for verdict in verdicts(engine.push(item))] == [2]


@pytest.mark.fault(4)
def test_with_a_muted_microphone_the_camera_judges_hands():
    engine = engine_for([], [gesture(1.6, "clap", 1)])
    engine.open(race("clap"))
    items = [AudioBlock(i.start_s, 0 * i.samples, i.rate) if isinstance(i, AudioBlock) else i for i in inputs()]
    assert [verdict.winner for item in items for verdict in verdicts(engine.push(item))] == [1]


def test_the_dealers_own_speaker_is_no_player():
    engine = engine_for([sound(1.6, "whistle", seat=0)])
    engine.ignore(1.5, 1.7)
    assert [ruling.why for ruling in rulings(engine, race("whistle"))] == ["nobody"]


def test_a_cancelled_race_has_no_verdict():
    engine = engine_for(HEARD, SEEN)
    engine.open(race("clap"))
    engine.cancel()
    assert verdicts(rulings(engine)) == []


@pytest.mark.fault(29)
def test_old_evidence_is_forgotten():
    engine = engine_for([sound(t + 0.5, "clap") for t in range(100)])
    rulings(engine, length_s=100.0, block=500)
    assert 20 <= len(engine.evidence(0, 100)) <= 32


def without_sound(length_s=7.0):
    frames = [item for item in inputs(length_s) if isinstance(item, Frame)]
    return [item for frame in frames for item in (frame, Tick(frame.t))]


def judged(engine, items, conditions, the_race=None):
    engine.conditions = conditions
    engine.open(the_race or race("clap"))
    (verdict,) = (verdict for item in items for verdict in verdicts(engine.push(item)))
    return verdict


def test_playing_on_without_the_microphone_the_camera_awards_the_pile():
    verdict = judged(engine_for([], [gesture(1.6, "clap", 1)]), without_sound(), Conditions(hearing=False))
    assert verdict.winner == 1
    assert verdict.decided_at_s < 2.0


@pytest.mark.parametrize("need", ["clap", "whistle"])
@pytest.mark.parametrize("seen", [None, [], [Unseen(0, 7, seat) for seat in range(3)]])
def test_playing_on_without_the_microphone_an_empty_race_is_nobodys(need, seen):
    assert judged(engine_for([], seen), without_sound(), Conditions(hearing=False), race(need)).why == "nobody"


def test_a_microphone_that_comes_back_judges_the_next_race():
    engine = engine_for([sound(8.6, "whistle", seat=2)], [])
    judged(engine, without_sound(), Conditions(hearing=False))
    later = [item for item in inputs(10.0) if start_of(item) >= 7.0]
    assert judged(engine, later, Conditions(), Race(1, 8.0, 12.0, ("whistle",), (0, 1, 2))).winner == 2


@pytest.mark.parametrize("conditions", [Conditions(seeing=False), Conditions(effort=Effort.NO_SIGHT)])
def test_without_sight_the_ear_is_not_held_up(conditions):
    heard, blocks = [sound(1.6, "clap", seat=2)], [item for item in inputs(2.0) if isinstance(item, AudioBlock)]
    verdict = judged(engine_for(heard, []), blocks, conditions)
    assert (verdict.winner, verdict.decided_at_s) == (2, verdict_on(race("clap"), heard).decided_at_s)


def test_a_player_on_keys_is_no_suspect_for_a_sound_or_a_movement():
    engine = engine_for([sound(1.6, "clap")], [gesture(1.6, "clap", 0), Unseen(0, 6, 1)], seats=2)
    verdict = judged(engine, inputs(), Conditions(key_seats=frozenset({0})), race("clap", seats=2))
    assert (verdict.winner, verdict.chances[0]) == (1, 0)


def test_a_key_that_overtakes_a_backlog_of_sound_invents_no_gap():
    items = inputs()
    items.insert(next(index for index, item in enumerate(items) if start_of(item) > 0.8), Press(1.9, 0, "clap"))
    assert judged(engine_for([sound(1.6, "clap", seat=1)]), items, Conditions(key_seats=frozenset({0}))).winner == 1


def test_rounds_after_the_end_of_the_input_are_nobodys_and_are_never_weighed(monkeypatch):
    monkeypatch.delattr(RaceDealer, "weigh")
    engine = engine_for(HEARD, SEEN)
    races = [Race(number, 10.0 + number, 14.0 + number, ("clap",), (0, 1, 2)) for number in range(50)]
    found = [*rulings_over(engine, inputs(), races), *engine.finish()]
    assert [(verdict.round, verdict.why) for verdict in verdicts(found)] == [(n, "nobody") for n in range(50)]


def test_recorded_keys_and_the_speaker_take_their_places_among_the_inputs():
    engine = engine_for([sound(1.6, "clap", seat=1)])
    found = rulings_over(engine, inputs(), [race("clap")], [Press(1.8, 2, "clap")], ignored=[(1.5, 1.7)])
    assert [verdict.winner for verdict in verdicts(found)] == [2]


def test_giving_up_one_late_frame_costs_no_other():
    engine, efforts = engine_for([], []), []
    push = engine.eye.push
    engine.eye.push = lambda frame: efforts.append(engine.eye.effort) or push(frame)
    for item in inputs(1.0, block=200):
        late = isinstance(item, Frame) and item.t == 0.5
        engine.conditions = Conditions(effort=Effort.NO_SIGHT if late else Effort.FULL)
        engine.push(item)
    engine.finish()
    assert efforts == [Effort.FULL] * 15 + [Effort.NO_SIGHT] + [Effort.FULL] * 14


def test_a_resting_eye_wakes_before_a_race_and_rests_after_its_verdict():
    engine, racing_s = engine_for([sound(3.6, "clap")], [gesture(3.6, "clap", 1)]), []
    push = engine.eye.push
    engine.eye.push = lambda frame: racing_s.extend([frame.t] * engine.eye.racing) or push(frame)
    engine.conditions = Conditions(rests_after_s=0.3)
    (verdict,) = verdicts(rulings_over(engine, inputs(), [Race(0, 3.0, 7.0, ("clap",), (0, 1, 2))]))
    assert verdict.winner == 1
    assert (racing_s[0], racing_s[-1]) == pytest.approx((2.35, verdict.decided_at_s + 0.3), abs=0.05)
