"""Records the dealer's lines with Piper, and records again whatever Whisper does not understand.

    pip install -e ".[speech]"
    python -m scripts.sounds.speech

It does only what is new or was misheard, so it can be stopped and run again. Piper's takes differ from run to run.
"""

import argparse
import itertools
import json
import random
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.patch_voice_with_alignment import add_alignment_output
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from flipper.events import Samples
from flipper.rules.cards import ANIMALS
from flipper.voice.clips import SPEECH_DB, at_level
from flipper.voice.lines import AND, LINES, NAME, clip_name, phrases_of
from flipper.voice.timing import CALL_S

from .library import Library

VOICE = ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx")
RECOGNISER, RECOGNISER_HZ = "openai/whisper-base", 16_000
BATCH_S, BETWEEN_LINES_S = 26.0, 0.45  # Whisper takes as long over one word as over 30 s
BETWEEN_SENTENCES_S, AFTER_PHRASE_S, FADE_S = 0.2, 0.04, 0.012
SILENT_BELOW_DB = -34.0  # against the peak of the envelope
# This voice clips the first consonant of what it reads, so it reads another word first, which is cut off.
LEAD_IN = "Look, "
LENGTH_SCALES = (1.05, 1.2, 1.1, 1.3)  # by take: a phrase that was misheard is tried more slowly
NOISE_SCALE = 0.5  # Piper's usual 0.667 slurs short words
LONGER_NAMES = {"crab": "little crab", "pig": "piggy"}  # the short ones are never understood
RESPELLED = ("Koala", "Ko-ahla")
LEVEL_WITHIN_DB = 0.85
CALL = clip_name(LINES["flipper"][0])

Sentence = list[str]  # clips, as the game plays them in a row


class Reader:
    def __init__(self) -> None:
        model, config = (Path(hf_hub_download(VOICE[0], VOICE[1] + ending)) for ending in ("", ".json"))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # more threads only spin, on phrases so short
        network = onnx.load(model)
        add_alignment_output(network)
        self._voice = PiperVoice(
            config=PiperConfig.from_dict(json.loads(config.read_text(encoding="utf-8"))),
            session=onnxruntime.InferenceSession(network.SerializeToString(), options),
        )
        self.rate: int = self._voice.config.sample_rate

    def take(self, text: str, number: int) -> Samples:
        if clip_name(text) != CALL:
            samples = self._read(text, LENGTH_SCALES[(number - 1) % len(LENGTH_SCALES)])
            return np.pad(samples, (0, round(AFTER_PHRASE_S * self.rate)))
        takes = (self._read(text, length_scale) for length_scale in np.arange(1.0, 0.5, -0.03))
        return next(take for take in takes if len(take) < (CALL_S - 0.005) * self.rate)

    def sounds_of(self, word: str) -> str:
        """Its phonemes without stress, by which "deer" is "dear" and "two" is "2"."""
        return re.sub("[ˈˌ ]", "", "".join(itertools.chain(*self._voice.phonemize(word))))

    def _read(self, text: str, length_scale: float) -> Samples:
        pause = np.zeros(round(BETWEEN_SENTENCES_S * self.rate), np.float32)
        config = SynthesisConfig(length_scale=length_scale, noise_scale=NOISE_SCALE)
        first, *others = self._voice.synthesize(LEAD_IN + text.replace(*RESPELLED), config, include_alignments=True)
        comma = [each.phoneme for each in first.phoneme_alignments].index(",")
        cut = sum(each.num_samples for each in first.phoneme_alignments[: comma + 1])
        sentences = [first.audio_float_array[cut:], *(each.audio_float_array for each in others)]
        pieces = [piece for sentence in sentences for piece in (pause, self._trimmed(sentence))]
        return at_level(np.concatenate(pieces[1:]), self.rate, SPEECH_DB)

    def _trimmed(self, samples: Samples) -> Samples:
        fade = round(FADE_S * self.rate)
        envelope = np.convolve(samples**2, np.ones(fade), "same")
        heard = np.flatnonzero(envelope > envelope.max() * 10 ** (SILENT_BELOW_DB / 10))
        kept = samples[max(0, heard[0] - fade) : heard[-1] + fade]
        steps = np.arange(len(kept))
        return np.asarray(kept * (np.minimum(steps, steps[::-1]) / fade).clip(0, 1), np.float32)


class Recogniser:
    """It is given no hint of what was meant."""

    def __init__(self) -> None:
        self._processor = WhisperProcessor.from_pretrained(RECOGNISER)
        self._model = WhisperForConditionalGeneration.from_pretrained(RECOGNISER)

    def words_in(self, samples: Samples) -> list[str]:
        features = self._processor(samples, sampling_rate=RECOGNISER_HZ, return_tensors="pt").input_features
        tokens = self._model.generate(features, language="en", task="transcribe", max_new_tokens=160)
        return _words(self._processor.batch_decode(tokens, skip_special_tokens=True)[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--takes", type=int, default=6, help="the most new takes of a phrase")
    takes = parser.parse_args().takes
    wordings = [phrases_of(wording) for line in LINES.values() for wording in line] + [[NAME, AND, NAME]]
    texts = {clip_name(phrase): phrase for phrases in wordings for phrase in phrases if phrase != NAME}
    texts |= {animal: f"{LONGER_NAMES.get(animal, animal).capitalize()}!" for animal in ANIMALS}
    library, reader, recogniser = Library("speech"), Reader(), Recogniser()
    library.keep_only(set(texts))
    index = library.index
    for _ in range(takes):
        for name, text in texts.items():
            if name not in index or "misheard" in index[name] or abs(_too_quiet_db(library, name)) > LEVEL_WITHIN_DB:
                take = int(index[name]["take"]) + 1 if name in index else 1
                library.write(name, samples := reader.take(text, take), reader.rate, said=text, take=take)
                # Opus takes some energy from hissing sounds.
                samples = at_level(samples, reader.rate, SPEECH_DB + _too_quiet_db(library, name))
                library.write(name, samples, reader.rate, said=text, take=take)
        for batch in _batches(_sentences(wordings, library), library):
            _check(batch, library, reader, recogniser)
        misheard = {name: entry["misheard"] for name, entry in index.items() if "misheard" in entry}
        print(f"{len(index) - len(misheard)} of {len(index)} understood. Misheard: {misheard}", flush=True)
        if not misheard:
            return 0
    return 1


def _too_quiet_db(library: Library, name: str) -> float:
    return SPEECH_DB - float(library.index[name]["level_db"])


def _sentences(wordings: list[list[str]], library: Library) -> list[Sentence]:
    """Enough to hear each new clip once, and each animal where a name stands."""
    new = {name for name, entry in library.index.items() if "heard" not in entry and "misheard" not in entry}
    sentences = []
    while new:
        for phrases in random.sample(wordings, len(wordings)):
            animals = sorted(new & set(ANIMALS)) if NAME in phrases and len(phrases) > 1 else []
            if animals or any(clip_name(phrase) in new for phrase in phrases):
                clips = [random.choice(animals or ANIMALS) if each == NAME else clip_name(each) for each in phrases]
                sentences.append(clips)
                new -= set(clips)
    return sentences


def _batches(sentences: list[Sentence], library: Library) -> Iterator[list[Sentence]]:
    batch: list[Sentence] = []
    filled_s = 0.0
    for sentence in sentences:
        length_s = BETWEEN_LINES_S + sum(float(library.index[name]["length_s"]) for name in sentence)
        if filled_s + length_s > BATCH_S:
            yield batch
            batch, filled_s = [], 0.0
        batch.append(sentence)
        filled_s += length_s
    if batch:
        yield batch


def _check(batch: list[Sentence], library: Library, reader: Reader, recogniser: Recogniser) -> None:
    """A clip is understood when each of its words is heard in its place."""
    pause = np.zeros(round(BETWEEN_LINES_S * RECOGNISER_HZ), np.float32)
    pieces = [piece for each in batch for piece in (pause, *(library.read(name, RECOGNISER_HZ) for name in each))]
    heard = recogniser.words_in(np.concatenate(pieces))
    clips = list(itertools.chain(*batch))
    said = [(place, word) for place, name in enumerate(clips) for word in _words(str(library.index[name]["said"]))]
    meant, got = [reader.sounds_of(word) for _, word in said], [reader.sounds_of(word) for word in heard]
    words: list[list[str]] = [[] for _ in clips]
    wrong: set[int] = set()
    for kind, start, end, first, last in SequenceMatcher(None, meant, got, autojunk=False).get_opcodes():
        places = [place for place, _ in said[start:end]]
        for step, word in enumerate(heard[first:last] if places else ()):
            words[places[min(step, len(places) - 1)]].append(word)
        if kind != "equal" and "".join(meant[start:end]) != "".join(got[first:last]):
            wrong |= set(places)
    for place, name in enumerate(clips):
        if not library.index[name].keys() & {"heard", "misheard"}:
            library.index[name]["misheard" if place in wrong else "heard"] = " ".join(words[place])
    library.save()


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9']+", text.lower())


if __name__ == "__main__":
    raise SystemExit(main())
