"""The way to every screen, for tests that go through all of them and for the screenshots."""

import pygame
from msgspec.structs import replace

from gridhall_client.session.address import Address
from gridhall_client.session.discovery import Nearby
from gridhall_client.session.updates import LinkStatus, RoundTrip
from gridhall_client.window.intents import Connect, Remember
from gridhall_shared import events, requests
from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.sharing import Status
from tests.client.window.messages import (
    NAMES,
    OPTIONS,
    TALK,
    league,
    marks,
    open_room,
    party_room,
    played,
    players,
    public_rooms,
    reviewed_round,
    room,
    snake_round,
    snapshot,
    standing,
    stats,
    tournament,
    watchers,
    with_dead,
)

SERVER = Address("192.168.1.20")
SCREENS = {}


def screen(way):
    SCREENS[way.__name__] = way
    return way


def chat(stage):
    seated = players(8)
    stage.tell(*(events.Chat(f"p{n}", seated[n].name, text, seated[n].tag) for n, text in TALK))


@screen
def front(stage):
    stage.wait(5000)


@screen
def introduction(stage):
    stage.click("Introduction")


@screen
def play(stage):
    stage.click("Play")


@screen
def setup_snake(stage):
    play(stage)
    stage.click("Against the computer")
    stage.click("Colour")
    stage.type("Light Blue")


@screen
def setup_alone(stage):
    play(stage)
    stage.click("Snake alone")
    stage.click("Colour")
    stage.type("gren")


@screen
def setup_together(stage):
    play(stage)
    stage.click("Two at this keyboard")


@screen
def setup_tictactoe(stage):
    setup_snake(stage)
    stage.click("Game: Tic Tac Toe")


@screen
def join(stage):
    play(stage)
    stage.click("Join")
    stage.app.network._browser.servers = [
        Nearby("Classroom", SERVER),
        Nearby("Attic", Address("10.0.0.7", 9000)),
    ]


@screen
def connecting(stage):
    stage.app.perform([Connect(SERVER)])
    stage.wait(400)


@screen
def failure(stage):
    connecting(stage)
    stage.tell(LinkStatus("failed", f"Nothing is listening at {SERVER}. Is the server running there?"))


@screen
def password(stage):
    connecting(stage)
    stage.tell(LinkStatus("failed", "This server needs its password.", "bad_password"))
    stage.type("secret")


@screen
def lobby(stage):
    connecting(stage)
    stage.welcome()
    stage.tell(public_rooms())


@screen
def profile(stage):
    lobby(stage)
    stage.click("Profile")


@screen
def owners_lobby(stage):
    lobby(stage)
    stage.tell(events.Owner(True))


@screen
def other_device(stage):
    lobby(stage)
    stage.click("Use on another device")
    stage.tell(events.LinkDevice("kX3-Vb7_qPz0Lm9TtR2wYg", "p0", 600_000))


@screen
def quick_match(stage):
    lobby(stage)
    stage.tell(room("snake", players(1), phase="waiting", seats=2, quick=True))


@screen
def waiting(stage):
    lobby(stage)
    stage.tell(room("snake", players(4, 1), phase="waiting", seats=6))
    chat(stage)


@screen
def ask_name(stage):
    play(stage)
    stage.click("Host for friends")
    stage.click("Start")
    stage.type("Otter")


@screen
def hosted_room(stage):
    stage.app.perform([Connect("hosting")])
    stage.welcome()
    stage.tell(party_room("snake", players(1), phase="waiting"))


def sharing(stage, status):
    hosted_room(stage)
    stage.click("Other address")
    stage.app.network._local.sharing = status
    stage.tell(events.PublicAddress(status.link or None))


@screen
def internet_on(stage):
    sharing(stage, Status("on", "Anybody can come in.", link="https://four-rather-long-words.example"))


@screen
def hosted_tournament(stage):
    stage.app.perform([Connect("hosting")])
    stage.welcome()
    stage.tell(tournament(phase="waiting"))


@screen
def internet_missing(stage):
    sharing(stage, Status("missing", "Install it:", install="brew install cloudflared"))


@screen
def last_room(stage):
    stage.open_rooms.add("K7MXW4")
    stage.app.perform([Remember({"last_room": SERVER.invite("K7MXW4")})])
    stage.wait(5000)


@screen
def party(stage):
    lobby(stage)
    stage.tell(party_room("tictactoe", players(2)))
    chat(stage)
    stage.tell(party_room("tictactoe", players(2, wins=2), watchers(7, in_line=2)))


@screen
def full_party(stage):
    lobby(stage)
    stage.tell(party_room("snake", players(8, wins=12, again=True)))


@screen
def open_seats(stage):
    lobby(stage)
    stage.tell(open_room(20, phase="waiting", watchers=watchers(7), watcher_count=7))
    stage.click("Next seats")


@screen
def tv_link(stage):
    waiting(stage)
    stage.click("Show on a TV")


@screen
def manage(stage):
    party(stage)
    stage.click("Manage p2")


@screen
def qr_code(stage):
    waiting(stage)
    stage.click("Enlarge the QR code")


@screen
def options(stage):
    waiting(stage)
    stage.click("Options")


@screen
def countdown(stage):
    lobby(stage)
    stage.tell(room("snake", players(4, 1)), snapshot(snake_round()[0], "countdown", clock_ms=2500))


@screen
def snake(stage):
    lobby(stage)
    *_, before, state = snake_round()
    stage.tell(room("snake", players(4, 1)), snapshot(before))
    stage.tell(stats(), snapshot(state, seq=2))
    chat(stage)
    stage.wait(40)


@screen
def snake_crowd(stage):
    lobby(stage)
    alike = players(8, 3, colour=SEAT_COLOURS[0])
    stage.tell(room("snake", alike), snapshot(snake_round(8, 60)[-1]), *[RoundTrip(400)] * 4)
    chat(stage)


@screen
def watching(stage):
    snake(stage)
    stage.tell(room("snake", players(4, 1), seat=None))


@screen
def paused(stage):
    snake(stage)
    away = players(4, connected=False, grace_ms=42_000)
    stage.tell(room("snake", away, phase="paused"), snapshot(snake_round()[-1], "paused", seq=3))


@screen
def stopping(stage):
    snake(stage)
    stage.press("escape")


@screen
def closing(stage):
    snake(stage)
    stage.post(pygame.QUIT)


@screen
def reconnecting(stage):
    snake(stage)
    stage.tell(LinkStatus("reconnecting", "The connection was lost."))


@screen
def out(stage):
    snake(stage)
    stage.tell(snapshot(with_dead(snake_round()[-1], 0), seq=3))


@screen
def snake_over(stage):
    snake(stage)
    state = with_dead(with_dead(snake_round()[-1], 0, 3), 2, cause="head")
    state.snakes[2].hit = 1
    stage.tell(
        room("snake", players(4, 1), phase="over"), snapshot(state, "over", (1, "last_alive"), 3, replay="r0")
    )


@screen
def coin_toss(stage):
    stage.app.perform([Connect("private", requests.Create("tictactoe"))])
    stage.welcome()
    stage.tell(room("tictactoe", players(2, 1, ai="classic", name="Computer (classic)")), marks("." * 9, 0))
    stage.wait(420)


@screen
def tictactoe(stage):
    lobby(stage)
    seated = players(2, wins=1)
    seated[0].wins = 2
    stage.tell(
        room("tictactoe", seated, {"turn_seconds": 30}, draws=1), marks("X.O.X.O..", 0, clock_ms=21_000)
    )
    chat(stage)


@screen
def tictactoe_over(stage):
    tictactoe(stage)
    seated = players(2, wins=1, again=True)
    seated[0].wins = 3
    stage.tell(room("tictactoe", seated, phase="over", draws=1), marks("X.O.X.O.X", None, seq=2, replay="r1"))
    stage.wait(2000)


@screen
def rotation(stage):
    """We have lost, and Lynx has taken our seat."""
    lobby(stage)
    before, line = players(2, wins=1), [events.Watcher("p0", NAMES[0], "7F3A", in_line=True)]
    after = [replace(players(3)[2], seat=0), before[1]]
    stage.tell(party_room("tictactoe", before, watchers(1, 1), phase="playing"), marks("XX.OO.X..", 1))
    stage.tell(
        party_room("tictactoe", before, watchers(1, 1), phase="over", played=before),
        marks("XX.OOOX..", None, seq=2, replay="r1"),
        party_room("tictactoe", after, line, phase="over", played=before, seat=None),
    )
    stage.wait(2000)


@screen
def review(stage):
    rotation(stage)
    stage.click("Review")
    stage.tell(reviewed_round())


@screen
def lobby_tournaments(stage):
    lobby(stage)
    listed = [
        events.TournamentListing("T7RQ4C", "tictactoe", "Class 7b", "arena", "waiting", 25),
        events.TournamentListing("T9MF3C", "snake", "Bot league", "league", "running", 6, locked=True),
    ]
    stage.tell(events.Rooms([], online=31, live_rooms=12, tournaments=listed))
    stage.click("List tournaments")


@screen
def new_tournament(stage):
    lobby(stage)
    stage.click("New tournament")


@screen
def new_league_for_bots(stage):
    new_tournament(stage)
    for choice in "Game: Snake", "Format: League", "Players: For bots", "Ending: With a final":
        stage.click(choice)


@screen
def organising(stage):
    lobby(stage)
    stage.tell(tournament("waiting", "p0", 17))


@screen
def keeping_order(stage):
    lobby(stage)
    stage.tell(tournament(organiser="p0", chat=True))
    chat(stage)


@screen
def renaming(stage):
    keeping_order(stage)
    stage.click("Entrant p1")


@screen
def between_games(stage):
    lobby(stage)
    stage.tell(tournament())


@screen
def tournament_game(stage):
    between_games(stage)
    game = room("tictactoe", players(2), {"turn_seconds": 20}, tournament="T7RQ4C", host_player=None)
    stage.tell(game, marks("XX.OO....", 0), tournament(you=standing(3, room=game.code)))
    stage.tell(replace(game, phase="over"), marks("XXXOO....", None, seq=2, replay="r1"))
    stage.wait(2000)


@screen
def podium(stage):
    between_games(stage)
    stage.tell(tournament("over"))


@screen
def league_waits(stage):
    lobby(stage)
    you = standing(3, status="break", break_reason="idle")
    absent = [standing(5), you, standing(10), standing(15)]
    stage.tell(league(you=you, waiting_for=absent, waiting_for_count=12, wait_ms=45_000))


@screen
def waiting_longer(stage):
    lobby(stage)
    stage.tell(league(organiser="p0", chat=True, waiting_for=[standing(5)], waiting_for_count=1, paused=True))


@screen
def forfeits(stage):
    lobby(stage)
    lines = [
        standing(1, points=2, wins=1, draws=0, losses=0, forfeits_won=1),
        standing(2, points=0, wins=0, draws=0, losses=1, forfeits_lost=1),
    ]
    stage.tell(league("over", count=2, standings=lines, games_played=0))


@screen
def tournament_games(stage):
    podium(stage)
    stage.click("Games and replays")
    stage.tell(events.TournamentGames("T7RQ4C", 0, [played(n, "tictactoe") for n in range(12)], None))


@screen
def leaderboards(stage):
    lobby(stage)
    stage.click("Leaderboards")
    ranks = [
        events.Rank(n + 1, p.player, p.name, p.tag, 1480 - 57 * n, 60 - 5 * n, 41 - 5 * n)
        for n, p in enumerate(players(8)[2:] + players(2))
    ]
    stage.tell(events.Leaderboard("snake", "people", 0, ranks, True))


@screen
def history(stage):
    lobby(stage)
    stage.click("Your rounds")
    rounds = [played(n, "tictactoe" if n % 3 == 1 else "snake") for n in range(12)]
    stage.tell(stats(), events.History("p0", rounds, None))


@screen
def replay(stage):
    history(stage)
    stage.click("Replay r0")
    frames = [snapshot(state, seq=n) for n, state in enumerate(snake_round())]
    stage.tell(events.Replay(played(frames=len(frames)), OPTIONS["snake"], 0, frames))
    stage.press(*["page down"] * 7)
