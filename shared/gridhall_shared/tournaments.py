"""The choices for a tournament, and the sentences about its rules that every client shows."""

from gridhall_shared.menus import Options, Row

FINAL_GAMES = 3
ROWS = {
    "players": Row.of("Players", "for_bots", {"For people": False, "For bots": True}),
    "final": Row.of("Ending", "final", {"By points": False, "With a final": True}),
    "format": Row.of("Format", "format", {"Arena": "arena", "League": "league"}),
    "arena": Row.of("Minutes", "minutes", (5, 10, 15, 20, 30, 45)),
    "league": Row.of("Rounds", "rounds", (1, 2, 3, 4, 10, 50)),
    "names": Row.of("Names", "generated_names", {"Typed": False, "Generated": True}),
    "chat": Row.of("Chat", "chat", {"Off": False, "On": True}),
    "listing": Row.of("Listing", "public", {"Private": False, "Public": True}),
}
PRESET: Options = {
    "format": "arena",
    "minutes": 15,
    "rounds": 1,
    "generated_names": False,
    "public": False,
    "for_bots": False,
    "final": False,
}
FORMATS = {
    "arena": "After each game you are paired again, with somebody near you in the standings. "
    "Latecomers can join.",
    "league": "Everybody meets everybody, from either side in turn.",
}
FOR_BOTS = "Bots get the board and the time that they practise with, at a pace that can be watched."
FINAL = f"The top two meet in a final, best of {FINAL_GAMES} games. If it is level, the league's leader wins."
FORFEITS = "Whoever is absent at the end forfeits their unplayed games."
FORFEITS_IF_ENDED = "Those who have left, are away or are on a break forfeit their unplayed games."
_POINTS = (
    "A win gives 2 points and a draw 1. Ties are broken by wins, then by points taken from those who are "
    "level, then by fewer games."
)
SCORING = {
    "arena": f"{_POINTS} Two who have met often enough play a friendly, for no points.",
    "league": f"{_POINTS} {FORFEITS}",
}
BREAKS = {
    "asked": "You are on a break.",
    "idle": "You were put on a break because you made no move in your last game.",
}
