"""Everything that the dealer says, by line, each in its wordings. After a change, run scripts.sounds.speech.

The words on either side of {name} are recorded apart, so a name stands first or last. A wording that has none is for
when nobody is named, or there is no time for it.
"""

import re

from flipper.events import CLAP, SLAP, WHISTLE
from flipper.words import needs_words

NAME = "{name}"
AND = "and"

LINES: dict[str, tuple[str, ...]] = {
    # A race.
    "flipper": ("Flipper!",),
    "deal": ("Here we go!", "Good luck, everybody!", "Eyes on the cards!"),
    "winner": (
        "{name} is the winner!",
        "{name} was first!",
        "{name} takes it!",
        "{name} takes the pile!",
        "Well done, {name}!",
        "Nice one, {name}!",
        "{name}!",
        "Yes!",
    ),
    "close_call": ("{name}, by a whisker!", "{name}, only just!", "{name}!", "Only just!"),
    "best_time": ("Your best so far!", "Even faster!"),
    "nobody": ("Nobody got it!", "The pile stays!", "Nobody!"),
    "ready": ("Ready, {name}?", "Ready?"),
    "too_close": ("Too close! Slap off!", "Slap off!"),
    "you_decide": ("Too close to call!", "Photo finish!"),
    "slap_off": ("Time for a slap off!", "Slap off!"),
    "shared": ("{name} share the pile!", "You share the pile!"),
    "quicker": ("{name} was quicker,",),
    "head_start": ("But the head start wins it for {name}!", "But the head start wins it!"),
    "offer_head_start": ("Shall the younger players have a head start?",),
    "wait": ("{name} says wait!", "Wait!"),
    "still_there": ("{name}, are you still there?", "Are you still there?"),
    "tie": ("It's a tie! One more pile.", "It's a tie!"),
    "wild": ("Watch out for wild cards!",),
    # What the cards asked for, where the dealer worked that out. The deck has four cards of each action.
    **{f"{action}_{n}": (f"{needs_words([action] * n)},",) for action in (SLAP, CLAP, WHISTLE) for n in range(1, 5)},
    "raspberry_1": ("Raspberry,",),  # "toot" is heard as "two"
    "raspberry_2": ("Two raspberries,",),
    "raspberry_3": ("Three raspberries,",),
    "raspberry_4": ("Four raspberries,",),
    "wild_card": ("Wild card,",),
    "or": ("Or,",),
    # Why somebody lost.
    "too_early": ("{name}, too early!", "{name}, wait for the cards!", "Too early!"),
    "too_soon": ("{name}, look first!", "{name}, look before you call!", "Look first!"),
    "bean": ("{name}, that was a bean!", "{name}, the bean fooled you!", "That was a bean!"),
    "wrong_action": ("{name}, wrong action!", "{name}, not that one!", "Wrong action!"),
    "missing": ("{name}, there was more to do!", "{name}, you missed a card!", "There was more to do!"),
    "slower": ("So close, {name}!", "Nearly, {name}!"),
    "no_match": ("{name}, no match!", "{name}, look again!", "No match!"),
    # The end.
    "champion": ("{name} is the champion!", "Our champion is {name}!", "Three cheers for {name}!", "Well played!"),
    "shared_win": ("{name} are the champions!", "You are all champions!"),
    "best_moments": ("Here are the best moments!", "Let's see that again!"),
    "awards": ("And now, the awards!", "A prize for everybody!"),
    "cup_next": ("On to the next game!", "Next game!"),
    "cup_champion": ("{name} wins the cup!", "The cup goes to {name}!", "What a game!"),
    # Sitting down.
    "sit_down": ("Sit down, everybody, where I can see you!",),
    "say_name": ("{name}, say your name!",),
    "where_to_sit": ("Where will you sit?",),
    # The warm-up.
    "quiet": ("Quiet, please!",),
    "slap_in_front": ("A cockroach? Slap in front of you!",),
    "meet_slap": ("A cockroach? Slap the table!",),
    "meet_clap": ("When you see a fly, you clap!",),
    "meet_whistle": ("When you see a bird, whistle!",),
    "meet_raspberry": ("When you see a bean, blow a raspberry!",),
    "meet_flip_flap": ("Two the same? Say flip flap!",),
    "meet_flip_flap_flop": ("Three the same? Say flip flap flop!",),
    "meet_wild": ("Make a noise like this animal!",),
    "your_turn": ("{name}, your turn!", "Now you, {name}!", "{name}, you're next!"),
    "next_up": ("{name}!", "Your turn!"),
    "got_it": ("Got it!", "Great!", "Good job!"),
    "whistle_high": ("{name}, whistle high!",),
    "whistle_low": ("{name}, whistle low!",),
    "own_noise": ("No problem! Make a noise of your own, like tweet!",),
    "cannot_whistle": ("Can't whistle? Hold up your hand.",),
    "missed": ("I did not hear that. Make it louder!", "Once more, nice and loud!"),
    "not_that": ("That wasn't it. Try again!", "Not quite. Try again!"),
    "two_at_once": ("I heard two at once. Only {name}!", "One at a time! Only {name}!"),
    "talked_over": ("Quiet, please! Only {name}!",),
    "somebody_else": ("One at a time! Only {name}!",),
    "other_noise": ("Try a different noise!",),
    "later": ("Never mind! On we go.",),
    "all_set": ("All set!", "You're ready to play!"),
    "cure_hands": ("{name}, I can't see your hands. Sit on a cushion!",),
    "cure_hands_all": ("Tilt the camera down, so that I can see your hands.",),
    "cure_lips_all": ("Move the camera closer, so that I can see your lips.",),
    "cure_microphone": ("Move the microphone closer.",),
    "cure_noise": ("Please turn off the television.",),
    # Tuning.
    "usual_noise": ("Now talk, laugh, and move about!",),
    "not_parted": ("I can't tell that from the other noise.",),
    # The rules.
    "rule_first": ("Be the first to do them all, and win the pile!",),
    "rule_wait": ("But wait until the cards turn over!",),
    "rule_faces": ("Look for faces that are just the same.",),
    "rule_pair_hands": ("Two the same? Clap!",),
    "rule_set_hands": ("Three the same? Slap the table!",),
    "rule_most": ("The most cards wins!",),
    # The options.
    "sound_check": ("Can you hear me?", "How is this?"),
}

# Lines that are said one after another, as if they were one.
SPEECHES: dict[str, tuple[str, ...]] = {
    "rules_birds": ("meet_slap", "meet_clap", "meet_whistle", "meet_raspberry", "rule_first"),
    "rules_hands_only": ("meet_slap", "meet_clap", "rule_first", "rule_wait"),
    "rules_faces": ("rule_faces", "meet_flip_flap", "meet_flip_flap_flop", "rule_most"),
    "rules_faces_hands": ("rule_faces", "rule_pair_hands", "rule_set_hands", "rule_most"),
}


def phrases_of(wording: str) -> list[str]:
    """The pieces that are recorded, with NAME in its place among them."""
    pieces = (piece.lstrip(",.!? ").rstrip() for piece in re.split(f"({NAME})", wording))
    return [piece for piece in pieces if piece]


def clip_name(phrase: str) -> str:
    return "-".join(re.findall("[a-z]+", phrase.lower().replace("'", "")))
