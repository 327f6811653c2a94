import shutil
from itertools import combinations

import cv2
import numpy as np
import pygame
import pytest

from bench.cards import cut_from_pdf, measure
from flipper.cli import main
from flipper.rules.cards import BIRDS_DECK
from flipper.sight.cards import CardReader
from flipper.sight.markers import MARKER_IDS, marker
from flipper.simulator.tabletop import TabletopCamera
from flipper.ui import art
from flipper.ui.own_cards.deck import face_pixels


def test_any_two_markers_differ_in_four_cells_however_they_are_turned():
    turned = [[np.rot90(marker(card), turns) for turns in range(4)] for card in range(len(BIRDS_DECK))]
    assert min((one[0] != each).sum() for one, other in combinations(turned, 2) for each in other) >= 4


def test_a_deck_that_was_printed_keeps_its_meaning():
    meaning = dict(zip(MARKER_IDS, BIRDS_DECK, strict=True))
    assert [meaning[id_] for id_ in (94, 289, 166, 629, 379, 958, 922, 75, 231, 235)] == [
        *("cobra", "jellyfish", "cockroach", "fly", "bird_blue", "bird_red"),
        *("bean", "bean_cockroach", "bean_fly", "bean_bird"),
    ]


def test_opencvs_own_detector_reads_the_markers():
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_1000))
    picture = np.pad(face_pixels(6)[54], ((20, 20), (20, 20), (0, 0)), constant_values=255)
    assert detector.detectMarkers(picture)[1].ravel().tolist() == [MARKER_IDS[54]] * 4


def test_pictures_with_no_marker_read_as_no_card():
    sheet = pygame.Surface((1280, 720))
    for place, face in enumerate(art.CARD_IDS):
        sheet.blit(art.card(face, 144), (103 * (place % 12), 144 * (place // 12)))
    assert CardReader().read(np.ascontiguousarray(pygame.surfarray.array3d(sheet).swapaxes(0, 1))) == []


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler's pdftoppm")
@pytest.mark.slow
def test_cards_cut_from_the_pdf_are_read_where_they_land(tmp_path):
    assert main(["deck", "--out", str(tmp_path / "deck.pdf"), "--paper", "letter"]) == 0
    faces, reader = cut_from_pdf((tmp_path / "deck.pdf").read_bytes(), "letter"), CardReader()
    flat = [reader.read(np.pad(face, ((20, 20), (20, 20), (0, 0)), "edge")[::2, ::2].copy()) for face in faces]
    assert [[sighting.card for sighting in found] for found in flat] == [[card] for card in range(55)]
    figures = measure(faces, TabletopCamera(card_px=120, degrees=40), tables=16, seed=1)
    assert figures["uncovered"] >= 100
    assert (figures["read"] >= 0.99, figures["misread"]) == (True, 0)
