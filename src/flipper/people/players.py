"""The one owner of the profile: who sits at the table, and what is known of them and of the room."""

from collections.abc import Callable
from pathlib import Path

from flipper.errors import FlipperError
from flipper.formats.profile_file import load_profile, save_profile
from flipper.people.family_folder import FamilyFolder
from flipper.profile import Player, Profile, is_unnamed


class Players:
    """It keeps nothing on disk until `load` is called, so a demo leaves the family's own files alone."""

    def __init__(self, say: Callable[[str], object], on_rename: Callable[[Player, Player], object]) -> None:
        """`on_rename` is given somebody as they were and as they are, whenever `change` finds a new name on them."""
        self._say, self._on_rename = say, on_rename
        self._profile = self._saved = Profile.plain(2)
        self._folder: FamilyFolder | None = None
        self._file: Path | None = None

    @property
    def profile(self) -> Profile:
        return self._profile

    def load(self, file: Path | None = None) -> bool:
        """From this file, which must open, or else from the family's folder. False on a first run."""
        self._file, self._folder = file, None if file else FamilyFolder()
        last = load_profile(file) if file else self._folder and self._folder.load()
        self._profile = self._saved = last or self._profile
        for mistake in self._folder.mistakes()[:1] if self._folder else ():
            self._say(mistake)
        return last is not None

    @property
    def folder(self) -> FamilyFolder | None:
        """None with a profile of its own, and before `load`."""
        return self._folder

    def change(self, profile: Profile) -> None:
        before, self._profile = {player.id: player for player in self._profile.players}, profile
        for player in profile.players:
            if (was := before.get(player.id)) and was.name != player.name:
                self._on_rename(was, player)

    def save(self) -> None:
        """A profile that cannot be saved still holds for tonight."""
        try:
            if self._folder:
                self._folder.save(self._profile)
            elif self._file and self._profile is not self._saved:
                save_profile(self._profile, self._file)
            self._saved = self._profile
        except FlipperError as error:
            self._say(str(error))

    def known(self) -> list[Player]:
        """Everybody who has played here under a name."""
        return [person for person in self._folder.people() if not is_unnamed(person.name)] if self._folder else []
