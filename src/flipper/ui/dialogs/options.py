"""The options, a page for each subject. A change is kept at once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pygame

from flipper.recording import films, folders, shelf
from flipper.rules.cards import MOST_WILDS
from flipper.settings.options import KEYED_ACTIONS, USUAL_KEYS
from flipper.settings.settings import MOST_HANDICAP_S, SHORTEST_WAIT_S, Durations, Settings, known_wilds
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.widgets import keys, words
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.controls import Page
from flipper.words import counted

TABS = Box(40, 136, 320, 624)
SHEET = Box(400, 136, 1160, 624)
ROWS = SHEET.rows(7, 12)

_ENDINGS = {
    "party": ("Party", "Play against the clock. Nobody is ever out, and most cards wins."),
    "regular": ("Regular", "A player with no cards is out. The last one with cards is the champion. This can be long."),
    "short_cut": ("Short cut", "A player with no cards is out. When two are left, the one with more cards wins."),
}
_HOUSE_RULES = {
    "gentle": ("Gentle", "Nobody is locked out for being too early, or for a wrong action."),
    "hands_only": ("Slaps and claps only", "A deck with no birds and no beans."),
}
_CLOSE_CALLS = {
    "slap_off": ("Slap-off", "Those in doubt race for one more card. If that is too close as well, they share."),
    "we_decide": ("We decide", "The photo finish waits for a click, a key or a gamepad."),
    "dealer_decides": ("Dealer decides", "The likeliest player takes the pile at once."),
}
# Each duration that the table may set: its words, and its lowest, highest and step in seconds.
_DURATIONS = {
    "most_wait_s": ("Longest wait for a flip", SHORTEST_WAIT_S, 4, 0.1),
    "plain_flip_s": ("A flip with no special", 0.5, 5, 0.1),
    "race_s": ("A race", 2, 10, 0.5),
    "extra_action_s": ("More for each extra action", 0.5, 4, 0.5),
    "lock_out_s": ("A lock-out", 0.25, 3, 0.25),
    "result_s": ("Showing who won", 1.5, 8, 0.5),
}
_FACES_DURATIONS = {
    "show_cards_s": ("Time to show the cards", 2, 20, 1),
    "open_round_s": ("A round with no call", 2, 20, 0.5),
}


class OptionsScreen(Screen):
    music = "menu"
    caption_box = FOOT.columns(3, 40)[2].inset(0, 12)

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._evening = app.evening
        self.tabs: dict[str, Callable[[Page], None]] = {
            "The game": self._game,
            "Sound": self._sound,
            "Wild cards": self._wilds,
            "Flip Flap Flop": self._faces,
            "Even it up": self._handicaps,
            "Timing": self._timing,
            "Keys": self._keys,
            "Recording": self._recording,
        }
        self._tab = "The game"
        self._binding: tuple[int, int] | None = None  # the seat and the action that wait for a key
        self._deleting = False
        self._recordings = shelf.listing(folders.recordings_folder())

    @property
    def _settings(self) -> Settings:
        return self._evening.settings

    def leave(self) -> None:
        self._evening.options.save()
        self.app.sound.options.save()

    def on_key(self, event: pygame.Event) -> bool:
        if self._binding is None:
            return False
        if keys.is_free(event.key):
            options = self._evening.options.now
            placed = replace(options, keys=tuple(map(keys.places, options.keys)))
            self._prefer(keys=placed.with_key(*self._binding, keys.place_of(event.key)).keys)
        elif event.key != pygame.K_ESCAPE:
            self.app.say("The game needs that key itself. Choose a letter or a punctuation mark.")
        self._binding = None
        return True

    def draw(self, page: Page) -> None:
        page.title("Options")
        for name, box in zip(self.tabs, TABS.rows(len(self.tabs), 12), strict=True):
            page.area(name, box, partial(self._open, name))
            chosen = name == self._tab
            page.panel(box, palette.PAPER if chosen else palette.PANEL, 18)
            page.text(name, box.inset(14, 4), 32, palette.INK if chosen else palette.PAPER)
        self.tabs[self._tab](page)
        page.button("Done", FOOT.centred_row(1, 480)[0], self.app.pop, primary=True)

    def _open(self, tab: str) -> None:
        self._tab, self._binding, self._deleting = tab, None, False

    def _set(self, name: str) -> Callable[[Any], None]:
        return lambda value: self._evening.options.choose(**{name: value})

    def _prefer(self, **changes: Any) -> None:
        self._evening.options.change(**changes)

    def _game(self, page: Page) -> None:
        settings = self._settings
        endings = [(name, said) for name, (said, _) in _ENDINGS.items()]
        offered = endings if self.app.profile.seats > 2 else endings[:2]
        ending, about, length, close, about_close, *rules = SHEET.rows((1, 0.7, 1, 1, 0.6, 1, 0.6, 1, 0.6), 8)
        page.choice("How the game ends", ending, offered, settings.ending, self._set("ending"))
        _explain(page, about, _ENDINGS[settings.ending][1])
        if settings.ending == "party":
            party_s = settings.durations.party_s
            change = partial(self._set_duration, "party_s")
            shown = words.minutes(party_s)
            page.slider("Party length", length, party_s, change, low=60, high=1200, step=60, shown=shown)
        rule = "dealer_decides" if settings.dealer_decides else "we_decide" if settings.we_decide else "slap_off"
        ways = [(name, said) for name, (said, _) in _CLOSE_CALLS.items()]
        page.choice("Too close to call", close, ways, rule, self._set_close_calls)
        _explain(page, about_close, _CLOSE_CALLS[rule][1])
        for (name, (label, said)), row, note in zip(_HOUSE_RULES.items(), rules[::2], rules[1::2], strict=True):
            page.toggle(label, row, getattr(settings, name), self._set(name))
            _explain(page, note, said)

    def _set_close_calls(self, rule: str) -> None:
        self._evening.options.choose(we_decide=rule == "we_decide", dealer_decides=rule == "dealer_decides")

    def _sound(self, page: Page) -> None:
        chosen, speaker = self.app.sound.options.now.sound, self.app.sound.speaker
        volume, voice, music, mute, note, check, trouble = ROWS
        change = partial(self._set_sound, "volume")
        page.slider("Volume", volume, chosen.volume, change, low=0.1, step=0.1, shown=f"{chosen.volume:.0%}")
        page.toggle("The dealer's voice", voice, chosen.voice, partial(self._set_sound, "voice"))
        page.toggle("Music", music, chosen.music, partial(self._set_sound, "music"))
        page.toggle("Mute everything", mute, chosen.mute, partial(self._set_sound, "mute"))
        _explain(page, note, "What the dealer says is always written on the screen too.")
        page.button("Say something", check.centred_row(1, 480)[0], lambda: self.app.speak("sound_check"))
        if speaker and not speaker.available:
            page.label("I can't find a speaker. Plug one in.", trouble, 34, icon="warning")

    def _set_sound(self, name: str, value: Any) -> None:
        options = self.app.sound.options
        before = options.now.sound
        options.change(sound=replace(before, **{name: value}))
        if name == "volume" and value != before.volume and not self.app.sound.busy:
            self.app.speak("sound_check")

    def _wilds(self, page: Page) -> None:
        settings, known = self._settings, known_wilds(self.app.profile)
        _explain(page, ROWS[0], f"Make up to {MOST_WILDS} animals special. When one shows, make its noise!")
        shelf = ROWS[1]._replace(h=ROWS[4].bottom - ROWS[1].y).moved(0, -20)
        for (animal, noise), box in zip(known.items(), shelf.centred_row(len(known), 220, 20), strict=True):
            chosen = animal in settings.wilds
            page.area(f"{animal} is wild", box, partial(self._toggle_wild, animal, noise))
            page.panel(box, edge=palette.GOOD if chosen else None)
            card, said = box.inset(12).rows((4, 1))
            page.card(animal, card)
            page.label(f"{words.action_name(noise)}!", said, 34, icon="tick" if chosen else None)
        spare = min(MOST_WILDS, len(known)) - len(settings.wilds)
        counts = [(count, str(count or "None")) for count in range(spare + 1)]
        page.choice("Surprises by the dealer", ROWS[5], counts, settings.dealer_wilds, self._set("dealer_wilds"))
        _explain(page, ROWS[6], "For more animals, choose “Teach noises” in the menu.")

    def _toggle_wild(self, animal: str, noise: str) -> None:
        wilds = dict(self._settings.wilds)
        if wilds.pop(animal, None) is None:
            wilds = dict([*wilds.items(), (animal, noise)][-MOST_WILDS:])
        self._evening.options.choose(
            wilds=wilds, dealer_wilds=min(self._settings.dealer_wilds, MOST_WILDS - len(wilds))
        )

    def _faces(self, page: Page) -> None:
        page.toggle("Prove it", ROWS[0], self._settings.prove_it, self._set("prove_it"))
        _explain(page, ROWS[1], "After a call the faces hide, and the caller shows the cards by key or click.")
        page.toggle("Call with hands", ROWS[2], self._evening.options.now.settings.hand_calls, self._set("hand_calls"))
        _explain(
            page,
            ROWS[3],
            "Clap for “Flip Flap”, and slap the table for “Flip Flap Flop”. Also used until the calls are taught.",
        )
        self._durations(page, _FACES_DURATIONS, ROWS[4:])

    def _handicaps(self, page: Page) -> None:
        by_age, head_starts, automatic, note, *rows = SHEET.rows(10, 6)
        page.toggle("Go easy on little ones", by_age, self._settings.by_age, self._set("by_age"))
        page.toggle("Head starts by age", head_starts, self._settings.head_starts, self._set("head_starts"))
        page.toggle(
            "Whoever keeps winning waits", automatic, self._settings.auto_handicaps, self._set("auto_handicaps")
        )
        _explain(page, note, "Or add a wait to a quick player's time yourself, so that a child can race a parent.")
        delays_s = self._evening.options.now.handicaps_s
        for player, row in zip(self.app.profile.players[::-1], rows, strict=False):
            page.avatar(player, row._replace(w=row.h))
            delay_s, change = delays_s.get(player.name, 0), partial(self._set_handicap, player.name)
            box = Box(row.x + row.h + 12, row.y, row.w - row.h - 12, row.h)
            page.slider(player.name, box, delay_s, change, high=MOST_HANDICAP_S, shown=words.seconds(delay_s))

    def _set_handicap(self, name: str, delay_s: float) -> None:
        delays_s = {**self._evening.options.now.handicaps_s, name: delay_s}
        self._prefer(handicaps_s={name: delay_s for name, delay_s in delays_s.items() if delay_s})

    def _timing(self, page: Page) -> None:
        *rows, last = SHEET.rows(len(_DURATIONS) + 1, 10)
        self._durations(page, _DURATIONS, rows)
        page.button(
            "Usual times", last.columns(3)[2], lambda: self._evening.options.choose(durations=Durations()), size=30
        )

    def _durations(self, page: Page, dials: dict[str, Any], rows: list[Box]) -> None:
        for (name, (label, low, high, step)), row in zip(dials.items(), rows, strict=False):
            span_s, change = getattr(self._settings.durations, name), partial(self._set_duration, name)
            page.slider(label, row, span_s, change, low=low, high=high, step=step, shown=f"{span_s:g} s")

    def _set_duration(self, name: str, span_s: float) -> None:
        self._evening.options.choose(durations=replace(self._settings.durations, **{name: span_s}))

    def _keys(self, page: Page) -> None:
        head, *rows, note = SHEET.rows(8, 12)
        shares = (9, *[2.2] * len(KEYED_ACTIONS))
        reset, *titles = head.columns(shares, 12)
        page.button("Usual keys", reset.columns(2)[0], lambda: self._prefer(keys=USUAL_KEYS), size=28)
        for action, cell in zip(KEYED_ACTIONS, titles, strict=True):
            icon, title = cell.inset(0, -6).rows((3, 2))
            page.icon(words.action_icon(action), icon)
            page.text(words.action_name(action), title, 24, palette.MUTED)
        players = self.app.profile.players
        for seat, row in zip(reversed(range(len(players))), rows, strict=False):
            name, *cells = row.columns(shares, 12)
            in_use = seat in self._evening.key_seats
            page.toggle(players[seat].name, name, in_use, partial(self._use_keys, players[seat].name))
            printed = keys.labels(self._evening.options.now.keys[seat])
            for index, cell in enumerate(cells if in_use else ()):
                key = "?" if self._binding == (seat, index) else printed[index]
                page.button(key, cell, partial(setattr, self, "_binding", (seat, index)), size=32)
        said = "Keys are for a player who cannot do the actions. Click one to change it."
        _explain(page, note, "Now press the new key." if self._binding else said)

    def _use_keys(self, name: str, wanted: bool) -> None:
        if not any(self._evening.senses):
            self.app.say("With no camera and no microphone, everybody plays by keys.")
        else:
            names = self._evening.options.now.key_players
            self._prefer(key_players=names | {name} if wanted else names - {name})

    def _recording(self, page: Page) -> None:
        recording = self._evening.options.now.recording
        page.toggle("Record our games", ROWS[0], recording, lambda wanted: self._prefer(recording=wanted))
        said = "Sound, picture and verdicts are kept on this computer only. A red light shows while it records."
        _explain(page, ROWS[1], said)
        count, size_bytes = len(self._recordings), sum(stored.size_bytes for stored in self._recordings)
        saved = sum(films.is_film(stored.path) for stored in self._recordings)
        kept = f"{counted(count - saved, 'recording')} and {counted(saved, 'film')}"
        page.text(f"{kept}, {size_bytes / 1e6:.0f} MB", ROWS[2], 40)
        page.text(str(folders.recordings_folder()), ROWS[3], 26, palette.MUTED)
        keep, delete = ROWS[4].centred_row(2, 480, 24)
        if self._deleting:
            page.button("No, keep them", keep, partial(setattr, self, "_deleting", False))
            page.button("Yes, delete them all", delete, self._delete, icon="warning")
        elif count:
            page.button("Delete them all", keep, partial(setattr, self, "_deleting", True))

    def _delete(self) -> None:
        self._deleting = False
        folder = folders.recordings_folder()
        try:
            shelf.delete_all(folder)
        finally:
            self._recordings = shelf.listing(folder)


def _explain(page: Page, row: Box, said: str) -> None:
    page.text(said, row._replace(h=row.h * 0.9).inset(18, 0), 27, palette.MUTED, "left")
