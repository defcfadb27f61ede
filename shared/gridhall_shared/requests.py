"""What a client sends. The docstrings are published in the JSON Schema."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from gridhall_shared.game_types import AnyMoveRequest, GameName
from gridhall_shared.games.base import BaseRequest, Board

PROTOCOL = 1
MAX_REQUEST_BYTES = 4096
MAX_MINUTES = 600

TournamentFormat = Literal["arena", "league"]
ExportTable = Literal["standings", "games"]
Minutes = Annotated[int, Meta(ge=1, le=MAX_MINUTES)]
GameOffset = Annotated[int, Meta(ge=0, le=2**31)]
Offset = Annotated[int, Meta(ge=0, le=10_000)]
Id = Annotated[str, Meta(pattern=r"^[\x20-\x7e]*$(?!\n)", max_length=100)]


class Hello(BaseRequest):
    """Always first. Without a token or the `secret` of a link, the server issues a new identity.

    A player who gives no `name` keeps theirs.
    """

    protocol: int
    name: str | None = None
    token: str | None = None
    bot: bool = False
    password: str | None = None
    colour: str | None = None
    secret: Id | None = None


class Ping(BaseRequest):
    """Answered with `pong`. It is for browsers, which can't send the websocket's own pings."""


class Profile(BaseRequest):
    """Change your name or colour. Answered with `profile`."""

    name: str | None = None
    colour: str | None = None


class Create(BaseRequest):
    """Open a room and take seat 0. `ai` lists a strategy for each of the next seats.

    With `ready`, no round begins until each seated client has said `again`. With `seeking`, you are
    offered a quick match when somebody else wants one.
    """

    game: GameName
    options: dict[str, Any] | None = None
    ai: list[str] | None = None
    public: bool = False
    ready: bool = False
    seeking: bool = False


class Join(BaseRequest):
    """Take a free seat in a room, or enter a tournament. With `wait`, get in line if no seat is free."""

    code: str
    wait: bool = False


class Watch(BaseRequest):
    """Enter a room without a seat, or follow a tournament without playing."""

    code: str


class Quick(BaseRequest):
    """Be matched with whoever has waited longest."""

    game: GameName


class PlayNow(BaseRequest, tag="play_now"):
    """Take a seat in a public free-for-all, at once."""

    game: GameName | None = None


class List(BaseRequest):
    """Ask for a page of public rooms. With `follow`, it comes again whenever it changes."""

    offset: Offset = 0
    follow: bool = False


class Leave(BaseRequest):
    """Leave the room or the tournament, giving up the seat and any round in play."""


class Start(BaseRequest):
    """Host: begin a round without the empty seats, and without waiting for those who are not ready."""


class Configure(BaseRequest):
    """Host: change the game or its options (between rounds), list the room in public, or lock it."""

    options: dict[str, Any] | None = None
    public: bool | None = None
    locked: bool | None = None
    game: GameName | None = None
    seeking: bool | None = None


class AddAi(BaseRequest, tag="add_ai"):
    """Host: give a free seat to the server's AI."""

    strategy: str


class Kick(BaseRequest):
    """Host: put a player, an AI or a watcher out for good. An organiser removes an entrant so."""

    player: Id


class HandOver(BaseRequest, tag="hand_over"):
    """Host: make somebody else the host. Organiser or owner: give a tournament away, any by its `code`."""

    player: Id
    code: str | None = None


class Wait(BaseRequest):
    """Watcher: get in line for a seat."""


class StepOut(BaseRequest, tag="step_out"):
    """Give up your seat or your place in line, and watch."""


class Pause(BaseRequest):
    """Snake: pause the round."""


class Resume(BaseRequest):
    """Snake: count down and play on."""


class Step(BaseRequest):
    """Tic Tac Toe in step mode: let the AI move."""


class Resign(BaseRequest):
    """Give up the round, and keep the seat. With a `code`, it is refused in any other room."""

    code: Id | None = None


class Again(BaseRequest):
    """Say that you are ready for the next round, or take that back."""

    ready: bool = True


class Chat(BaseRequest):
    """Say something to the room."""

    text: str


class Mute(BaseRequest):
    """Stop or resume hearing a player's chat, on every connection of yours. Answered with `muted`."""

    player: Id
    muted: bool = True


class Leaderboard(BaseRequest):
    """Ask for a page of a leaderboard. The solo boards rank Snake played alone, by length."""

    game: GameName
    board: Board = "people"
    offset: Offset = 0


class Stats(BaseRequest):
    """Ask for a player's ratings and bests; by default your own."""

    player: Id | None = None


class History(BaseRequest):
    """Ask for a player's finished rounds, newest first. `before` is the `next` of the last page."""

    player: Id | None = None
    before: Id | None = None


class Replay(BaseRequest):
    """Ask for up to `count` snapshots of a finished round, from frame `start`."""

    id: Id
    start: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    count: Annotated[int, Meta(ge=1, le=500)] = 200


class Review(BaseRequest):
    """Ask for a verdict on each move of a finished round of Tic Tac Toe."""

    id: Id


class CreateTournament(BaseRequest, tag="create_tournament"):
    """Open a tournament as its organiser: an arena of `minutes` (10), or a league of `rounds` (1).

    `for_bots` gives its games the options of a bot's practice, at a pace that can be watched. With `final`, a
    league ends with a final between its best two.
    """

    game: GameName
    format: TournamentFormat
    minutes: Minutes | None = None
    rounds: Annotated[int, Meta(ge=1, le=1000)] | None = None
    options: dict[str, Any] | None = None
    name: str | None = None
    public: bool = False
    chat: bool = False
    generated_names: bool = False
    for_bots: bool = False
    final: bool = False


class StartTournament(BaseRequest, tag="start_tournament"):
    """Organiser: begin pairing."""


class EndTournament(BaseRequest, tag="end_tournament"):
    """Organiser: begin no more games. Those in play count, unless `break_off` is true.

    Without `break_off`, the first request lets them finish and a second breaks them off.
    """

    break_off: bool | None = None


class ConfigureTournament(BaseRequest, tag="configure_tournament"):
    """Organiser: lock entry, pause pairing, add time to an arena or a league's wait, or change a setting."""

    locked: bool | None = None
    paused: bool | None = None
    add_minutes: Minutes | None = None
    chat: bool | None = None
    generated_names: bool | None = None
    public: bool | None = None


class Rename(BaseRequest):
    """Organiser: give an entrant another name, in all your tournaments. `code` names a finished one.

    Owner, outside a tournament or with `everywhere`: give a player a name that they can't change.
    """

    player: Id
    name: str
    code: str | None = None
    everywhere: bool = False


class TakeBreak(BaseRequest, tag="take_break"):
    """Entrant: be paired no more after this game, or with `on` false, come back."""

    on: bool = True


class Wall(BaseRequest):
    """Get `wall` whenever one of your tournament's live boards changes, or with `on` false, stop."""

    on: bool = True


class TournamentGames(BaseRequest, tag="tournament_games"):
    """Ask for a page of a tournament's finished games: all of them, or one `player`'s."""

    code: str
    offset: GameOffset = 0
    player: Id | None = None


class Export(BaseRequest):
    """Ask for a piece of a tournament's standings or games as CSV.

    The games' links begin with `address`, or else with the one that the server knows for itself.
    """

    code: str
    table: ExportTable
    offset: GameOffset = 0
    address: Annotated[str, Meta(pattern=r"^https?://[\x21-\x7e]+$(?!\n)", max_length=300)] | None = None


class Tournaments(BaseRequest):
    """Ask for a page of the tournaments that you ran or played in, newest first."""

    offset: Offset = 0


class LinkDevice(BaseRequest, tag="link_device"):
    """Ask for a secret that makes another device you. An owner may name another `player`."""

    player: Id | None = None


class SignOutOthers(BaseRequest, tag="sign_out_others"):
    """Make your other devices' tokens worthless."""


class Forget(BaseRequest):
    """Delete your name, tokens, ratings and record for good."""


class Claim(BaseRequest):
    """Become an owner of this lobby, with a secret from its operator."""

    secret: Id


class Ban(BaseRequest):
    """Owner: put a player off the server and its leaderboards."""

    player: Id


class Unban(BaseRequest):
    """Owner: let a banned player back in."""

    player: Id


class Close(BaseRequest):
    """Owner: close a room, or end a tournament."""

    code: str


class Admission(BaseRequest):
    """Owner: admit new players, or only those that the server knows."""

    open: bool


class Overview(BaseRequest):
    """Owner: ask who is connected and what is live, or `search` for players by name, tag or id."""

    search: Annotated[str, Meta(max_length=100)] = ""
    offset: Offset = 0


DeviceRequest = LinkDevice | SignOutOthers | Forget
OwnerRequest = Claim | Ban | Unban | Close | Admission | Overview
OrganiserRequest = StartTournament | EndTournament | ConfigureTournament | Rename
TournamentQuery = TournamentGames | Export
TournamentRequest = CreateTournament | OrganiserRequest | TakeBreak | Wall | TournamentQuery | Tournaments
LineRequest = HandOver | Wait | StepOut
RoomRequest = AnyMoveRequest | Start | Configure | AddAi | Kick | Pause | Resume | Step | Resign | Again
Query = Leaderboard | Stats | History
EntryRequest = Create | Join | Watch | Quick | PlayNow
LobbyRequest = (
    Hello | Ping | Profile | EntryRequest | List | Leave | Chat | Mute | DeviceRequest | OwnerRequest
)
Request = LobbyRequest | RoomRequest | LineRequest | Query | Replay | Review | TournamentRequest
