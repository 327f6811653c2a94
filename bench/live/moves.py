"""What the lively family can be told to do, besides the actions, talk and a held hand."""

POISED, CHIN = STANCES = ("poised", "chin")  # how they wait. A slap or a clap may begin from there
CHEER, CHEER_ONE_HAND, DRUMS = "cheer", "cheer_one_hand", "drums"
SILENT = (*STANCES, CHEER, CHEER_ONE_HAND)
LAUGH = "laugh"
BEFORE_S = 0.4  # a move begins this long before its time
