"""The tournaments of a fixture, and what a server says about them."""

from tests.server.tournaments.lesson import DRAWN, FIRST_WINS, finish, games
from tests.support.world import play

# Long enough for a result to go from view, and the next games to begin.
NEXT_GAMES_MS = 4000


async def hold_tournaments(world):
    """Finish two tournaments and leave one running. Return each one's people, its organiser first."""
    return {
        "league": await _finished_league(world),
        "arena": await _finished_arena(world),
        "running": await _running_league(world),
    }


async def answers(visitor, code):
    """Return a tournament's standings, games and CSV files, as a visitor gets them."""
    seen = {"games": (await visitor.do("tournament_games", code=code))["rounds"]}
    for table in "standings", "games":
        seen[f"{table}_csv"] = (await visitor.do("export", code=code, table=table))["csv"]
    await visitor.do("watch", code=code)
    return seen | {"tournament": visitor.last("tournament")}


async def _open(world, title, format, names, **settings):
    organiser = await world.player(f"Organiser of {format}")
    settings |= {"game": "tictactoe", "format": format, "name": title, "options": {"turn_seconds": 3600}}
    code = (await organiser.do("create_tournament", **settings))["code"]
    entrants = [await world.player(name) for name in names]
    for entrant in entrants:
        await entrant.do("join", code=code)
    return organiser, entrants


async def _end(world, organiser, entrants):
    await organiser.do("end_tournament")
    await finish(entrants)
    await world.wait(NEXT_GAMES_MS)
    assert organiser.last("tournament")["phase"] == "over"


async def _finished_league(world):
    """One entrant is renamed, one leaves, one is removed after playing, and one never plays."""
    names = "Sam", "Sam", "Rude Word", "Zoë 蛇", "Leaver", "Cheat", "Sleeper"
    organiser, entrants = await _open(world, "The spring league of class 7B, room 12", "league", names)
    _, _, rude, _, leaver, cheat, sleeper = entrants
    await sleeper.do("take_break")
    await organiser.do("rename", player=rude.id, name="Robin")
    await organiser.do("start_tournament")
    await world.wait(NEXT_GAMES_MS)
    for pair in games(entrants):
        await play(pair, *(DRAWN if rude in pair and leaver not in pair else FIRST_WINS))
    await leaver.do("leave")
    await world.wait(NEXT_GAMES_MS)
    await finish(entrants)
    await organiser.do("kick", player=cheat.id)
    await world.wait(NEXT_GAMES_MS)
    await _end(world, organiser, entrants)
    return [organiser, *entrants]


async def _finished_arena(world):
    names = "Åsa", "Kwame", "Mei", "Noor"
    organiser, entrants = await _open(world, "Friday arena", "arena", names, generated_names=True)
    await organiser.do("start_tournament")
    await world.wait(NEXT_GAMES_MS)
    for pair, places in zip(games(entrants), (FIRST_WINS, DRAWN), strict=True):
        await play(pair, *places)
    await world.wait(NEXT_GAMES_MS)
    await _end(world, organiser, entrants)
    return [organiser, *entrants]


async def _running_league(world):
    """Of the first two games, one's winner leaves and the other's loser is removed. A third is in play."""
    names = "Ivo", "Tariq", "Lena", "Omar"
    organiser, entrants = await _open(world, "Autumn league", "league", names, rounds=2)
    await organiser.do("start_tournament")
    await world.wait(NEXT_GAMES_MS)
    first, second = (sorted(pair, key=lambda each: each.room["seat"]) for pair in games(entrants))
    await finish(entrants)
    await first[0].do("leave")
    await organiser.do("kick", player=second[1].id)
    await world.wait(NEXT_GAMES_MS)
    (pair,) = games(entrants)
    await play(pair, *FIRST_WINS[:2])
    return [organiser, *entrants]
