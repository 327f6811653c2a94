"""The one owner of the profile: who sits at the table, and what is known of them and of the room."""

from collections.abc import Callable
from pathlib import Path

from flipper.errors import FlipperError
from flipper.formats.profile_file import load_profile, save_profile
from flipper.people.family_folder import FamilyFolder
from flipper.people.seating import vacated
from flipper.profile import Player, Profile, is_unnamed


class Players:
    """It keeps nothing on disk until `load` is called, so a demo leaves the family's own files alone."""

    def __init__(self, say: Callable[[str], object]) -> None:
        self._say = say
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

    def change(self, profile: Profile) -> None:
        self._profile = profile

    def forget(self, seat: int) -> None:
        """Deletes all that was measured of this seat's player, and leaves the seat for somebody new."""
        name = self._profile.players[seat].name
        self._profile = vacated(self._profile, seat)
        self.save()
        if self._folder:
            self._folder.forget(name)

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
