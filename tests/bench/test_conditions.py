import av
import numpy as np
import pytest

soundfile = pytest.importorskip("soundfile", reason="needs the bench extra")
pytest.importorskip("pyroomacoustics", reason="needs the bench extra")

from bench.clips import RATE, Corpus
from bench.family.acoustics import SimulatedRoom
from bench.family.filming import film
from bench.family.scripts import read_json, write_json
from bench.tracks.conditions import BOARD, CONDITIONS, Recording
from bench.tracks.microphone_faults import Fan, Thump, swapped
from bench.tracks.races import EmptyRaces

REVEAL_S, SHIRT = 0.6, (180, 90, 40)


class OrangeWall:
    size = (128, 72)

    def pictures(self, stamps_s):
        return [np.full((72, 128, 3), SHIRT[::-1], np.uint8)] * len(stamps_s)


def room():
    return SimulatedRoom(np.random.default_rng(0), "mono", 2)


@pytest.fixture(scope="module")
def under(made_up_corpus, tmp_path_factory):
    """Gives the pictures and the sound of a two-seat scene: the room's noise, with a loud tone at 2.5 s."""
    scene = tmp_path_factory.mktemp("scene")
    samples = np.random.default_rng(0).normal(0, room().amplitude(room().noise_db), (3 * RATE, 1))
    samples[round(2.5 * RATE) :, 0] += 0.2 * np.sin(np.arange(RATE // 2) / 10)
    for name in ("warm-up", "races"):
        film(scene / f"{name}.mkv", OrangeWall(), samples, 30)
    write_json(scene / "rounds.json", {"seats": 2, "rounds": [{"reveal": REVEAL_S}]})
    for name in ("script", "truth"):
        write_json(scene / f"{name}.json", [name])

    def rewritten(condition, name="races"):
        out = tmp_path_factory.mktemp("out") if condition else scene
        if condition:
            CONDITIONS[condition].apply(scene, room(), Corpus(made_up_corpus, "dev"), out)
        assert read_json(out / "truth.json") == ["truth"]
        rewritten.last = out / f"{name}.mkv"
        with av.open(str(out / f"{name}.mkv")) as media:
            pictures = np.array([frame.to_ndarray(format="rgb24") for frame in media.decode(video=0)], float)
        with av.open(str(out / f"{name}.mkv")) as media:
            return pictures, np.concatenate([block.to_ndarray()[0] for block in media.decode(audio=0)]) / 2**15

    return rewritten


def colour(pictures):
    return pictures.reshape(-1, 3).mean(axis=0)


@pytest.mark.slow
def test_the_board_hides_only_the_even_seats_hands_and_a_slump_comes_after_the_warm_up(under):
    for pictures, sound in (under("hidden"), under("hidden", "warm-up"), under("slump")):
        assert colour(pictures[:, -20:, :60]) == pytest.approx(BOARD, abs=6)
        assert colour(pictures[:, :20, :60]) == pytest.approx(SHIRT, abs=6)
        assert colour(pictures[:, :, 68:]) == pytest.approx(SHIRT, abs=6)
        assert sound == pytest.approx(under(None)[1], abs=1e-4)
    assert colour(under("slump", "warm-up")[0]) == pytest.approx(SHIRT, abs=6)


def test_shadow_darkens_the_even_seats_and_a_dim_room_everybody_at_half_the_rate(under):
    shadow, dim = under("shadow")[0], under("dim")[0]
    assert colour(shadow[:, :, :60]) == pytest.approx(np.multiply(SHIRT, 0.25), abs=4)
    assert colour(shadow[:, :, 68:]) == pytest.approx(SHIRT, abs=6)
    assert colour(dim) == pytest.approx(np.multiply(SHIRT, 0.4), abs=4)
    assert (len(shadow), len(dim)) == (90, 45)


@pytest.mark.slow
def test_grey_has_no_colour_flicker_rolls_and_the_cards_light_the_players(under):
    assert np.ptp(colour(under("grey")[0])) < 3
    red = under("flicker")[0][:, :, 0, 0]
    assert np.ptp(red[0]) > 20 < np.ptp(red[:, 30])
    before, at_reveal, later = under("exposure")[0][[10, 19, 89], 0, 0, 0]
    assert at_reveal > max(before, later) + 15


@pytest.mark.parametrize("condition", ["party", "clatter"])
def test_bystanders_are_heard_over_the_race_and_the_picture_stays(under, condition):
    (pictures, sound), (clean_pictures, clean) = under(condition), under(None)
    assert np.abs(sound - clean)[: 2 * RATE].max() > 10 * clean[:RATE].std()
    assert (pictures == clean_pictures).all()


@pytest.mark.parametrize(("condition", "least_s", "most_s"), [("late", 0.5, 1.35), ("early", -1.05, -0.4)])
def test_the_pictures_stamps_move_alike_in_the_warm_up_and_the_races_and_the_sound_stays(
    under, condition, least_s, most_s
):
    def moved_s(name):
        assert under(condition, name)[1] == pytest.approx(clean, abs=1e-4)
        with av.open(str(under.last)) as media:
            assert media.streams.audio[0].start_time == 0
            return [frame.time for frame in media.decode(video=0)][-1] - 89 / 30

    clean = under(None)[1]
    assert least_s <= moved_s("races") == moved_s("warm-up") <= most_s


def test_a_lag_creeps_or_jumps_once_and_the_picture_is_flipped_or_cropped(under):
    recording, picture = Recording(room(), None, 2, [], None), np.arange(12, dtype=np.uint8).reshape(2, 2, 3)
    crept, jumped = ([CONDITIONS[name].picture_late_s(recording, t) for t in range(100)] for name in ("creep", "jump"))
    assert np.ptp(np.diff(crept)) < 1e-9 and 0.1 < abs(crept[-1]) < 0.5
    assert np.count_nonzero(np.diff(jumped)) == 1 and jumped[0] == 0
    assert (CONDITIONS["mirror"].picture(recording, picture, 0) == picture[:, ::-1]).all()
    assert (CONDITIONS["upside_down"].picture(recording, picture, 0) == picture[::-1, ::-1]).all()
    assert under("crop")[0].shape == (90, 48, 64, 3)


def test_the_gate_shuts_out_the_rooms_noise_and_opens_for_a_sound(under):
    sound = under("gate")[1]
    assert not sound[: 2 * RATE].any()
    assert sound[-RATE // 4 :].max() == pytest.approx(0.2, abs=0.02)


@pytest.mark.slow
def test_in_a_race_of_noise_alone_something_sounds_and_nobody_wins(made_up_corpus, tmp_path):
    EmptyRaces("mono", tables=(2,), races=3).build(np.random.default_rng(0), Corpus(made_up_corpus, "dev"), 0, tmp_path)
    samples, plan = soundfile.read(tmp_path / "races.wav")[0], read_json(tmp_path / "rounds.json")
    assert not plan["gentle"]
    for dealt, truth in zip(plan["rounds"], read_json(tmp_path / "truth.json"), strict=True):
        during = samples[round(dealt["reveal"] * RATE) : round(dealt["deadline"] * RATE)]
        assert np.abs(during).max() > 10 * samples[:RATE].std()
        assert (truth["winner"], truth["deeds"]) == (None, [])


def test_a_duck_sinks_the_noise_after_the_reveal_and_a_pump_raises_it_until_a_sound(under):
    clean, ducked, pumped = (under(condition)[1] for condition in (None, "duck", "pump"))
    just_after, later = slice(round(0.72 * RATE), round(0.92 * RATE)), slice(round(2.1 * RATE), round(2.4 * RATE))
    assert ducked[just_after].std() < clean[just_after].std() / 3
    assert ducked[later] == pytest.approx(clean[later], abs=1e-4)
    assert pumped[later].std() > 7 * clean[later].std() and pumped[-RATE // 4 :].max() < 0.55


def test_a_fan_starts_in_mid_game_a_slap_booms_and_channels_change_places():
    rng = np.random.default_rng(0)
    samples = rng.normal(0, 1e-3, (4 * RATE, 3))
    fanned, thumped = Fan()(samples, 1e-3, rng), Thump()(samples, [2.0], rng)
    assert (fanned[:RATE] == samples[:RATE]).all() and fanned[-RATE:].std() == pytest.approx(1e-2, rel=0.1)
    assert np.abs(thumped[: 2 * RATE]).max() < 0.01 and np.abs(thumped[2 * RATE :]).max() == 1
    assert sorted(first := swapped(samples, rng)[0].tolist()) == sorted(samples[0]) and first != samples[0].tolist()
