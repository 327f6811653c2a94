"""A family's own video, in which nobody sits in the middle of a column."""

import json
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest
from support.filming import film, models, puppet

import flipper
from flipper.cli import main
from flipper.recording.film import Film, Shape

pytestmark = pytest.mark.slow


def written(path, frames):
    models()
    with closing(Film(path, Shape(None, frames[0].pixels.shape[1::-1]), fps=30)) as media:
        for frame in frames:
            media.add(frame)
    return path


def test_seats_follow_the_faces_unless_equal_columns_are_asked_for(tmp_path, capsys):
    frames = film([puppet(1), puppet(2)], [(0.9, 1, "clap")], 1.5)
    in_one_half = [replace(frame, pixels=np.pad(frame.pixels, ((0, 0), (640, 0), (0, 0)), "edge")) for frame in frames]
    video = written(tmp_path / "family.mkv", in_one_half)
    (tmp_path / "R.json").write_text(
        '{"version": 1, "seats": 2, "rounds": [{"reveal": 0.3, "deadline": 1.4, "needs": ["clap"]}]}'
    )
    assert [verdict["winner"] for verdict in flipper.judge(video, rounds=tmp_path / "R.json")] == [1]
    assert main(["detect", str(video), "--seats", "4", "--equal-columns", "--json"]) == 0
    assert [json.loads(line)["seat"] for line in capsys.readouterr().out.splitlines()] == [3]


def test_detect_gives_a_seat_to_each_face_though_one_is_much_nearer(tmp_path):
    def with_a_near_face(pixels):
        pixels[:, :320] = cv2.resize(pixels[20:220, 80:240], (320, 400))
        return pixels

    frames = film([puppet(seed) for seed in (1, 2, 3, 4)], [(0.9, 3, "clap")], 1.5)
    video = written(
        tmp_path / "family.mkv", [replace(frame, pixels=with_a_near_face(frame.pixels)) for frame in frames]
    )
    assert [(deed["seat"], deed["action"]) for deed in flipper.detect(video)] == [(3, "clap")]
