import pytest

from flipper.devices.sound_link import SoundLink


@pytest.mark.parametrize(
    ("wasapi_rates", "opened"),
    [([48000], {"api": "Windows WASAPI", "latency": 0.04}), ([], {"api": "MME", "latency": 0.09})],
)
def test_windows_plays_through_wasapi_or_else_mme_with_a_longer_buffer(card, wasapi_rates, opened):
    card.plug("Speakers", speaker=True, api="MME")
    card.plug("Speakers", speaker=True, api="Windows WASAPI", rates=wasapi_rates)
    with SoundLink() as link:
        link.play()
    assert card.last_opened() == opened
