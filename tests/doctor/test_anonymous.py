import pytest

from flipper.doctor.anonymous import anonymous


@pytest.mark.parametrize(
    ("name", "shared"),
    [
        ("Anna's iPhone Camera", "… iPhone Camera"),
        ("AirPods Pro von Jens-Uwe", "AirPods Pro …"),
        ("太郎のiPhone", "…"),
        ("anna2015 Webcam", "… Webcam"),
        ("/home/anna/Mes jeux/party.mp4", "/…"),
        (r"C:\Users\Zoe Smith\AppData", "…"),
        ("Microphone Array (Realtek(R) Audio)", "Microphone Array (Realtek(R) Audio)"),
        ("HDA Intel PCH: ALC257 Analog (hw:0,0)", "HDA Intel PCH: ALC257 Analog (hw:0,0)"),
        ("libGL.so.1: cannot open shared object file", "libGL.so.1: cannot open shared object file"),
    ],
)
def test_only_words_about_hardware_are_shared(name, shared):
    assert anonymous(name) == shared
