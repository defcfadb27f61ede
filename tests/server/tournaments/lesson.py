"""Holding a tournament in the world with a fake clock."""

import csv
import io

from tests.support.world import play

FIRST_WINS = 0, 3, 1, 4, 2
DRAWN = 0, 1, 2, 4, 3, 5, 7, 6, 8


async def gather(world, count, format="arena", game="tictactoe", bot=False, **settings):
    """Return the organiser and the entrants of a tournament that has not begun."""
    organiser = await world.player("Teacher")
    code = (await organiser.do("create_tournament", game=game, format=format, **settings))["code"]
    entrants = [await world.player(f"P{number}", bot=bot) for number in range(count)]
    for entrant in entrants:
        await entrant.do("join", code=code)
    return organiser, entrants


async def begin(world, count, *arguments, **settings):
    organiser, entrants = await gather(world, count, *arguments, **settings)
    await organiser.do("start_tournament")
    return organiser, entrants


def games(entrants):
    """Return the pairs that are in play."""
    playing = [
        each for each in entrants if not each.closed and each.client.room and not each.snapshot["outcome"]
    ]
    return [
        [each for each in playing if each.code == code]
        for code in dict.fromkeys(each.code for each in playing)
    ]


async def finish(entrants):
    """Have seat 0 win every game in play, and return how many there were."""
    pairs = games(entrants)
    for pair in pairs:
        await play(pair, *FIRST_WINS)
    return len(pairs)


def rows(text):
    assert text.startswith("\ufeff") and text.endswith("\r\n")
    return list(csv.reader(io.StringIO(text[1:], newline="")))


async def download(player, code, table):
    pieces, offset = [], 0
    while offset is not None:
        page = await player.do("export", code=code, table=table, offset=offset)
        pieces, offset = [*pieces, page["csv"]], page["next"]
    return "".join(pieces)


def table(player):
    return {line["name"]: line for line in player.last("tournament")["standings"]}
