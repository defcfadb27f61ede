"""What the server sends. The docstrings are published in the JSON Schema."""

from gridhall_shared.events.base import Colour, Number, Phase, SeatNumber
from gridhall_shared.events.lobby import (
    Done,
    Error,
    Listing,
    Moved,
    Muted,
    Notice,
    Pong,
    Profile,
    PublicAddress,
    Removed,
    Renamed,
    Rooms,
    Welcome,
)
from gridhall_shared.events.people import KnownPlayer, LinkDevice, LiveRoom, Overview, Owner
from gridhall_shared.events.records import (
    Entrant,
    GameStats,
    History,
    Leaderboard,
    Rank,
    Replay,
    Review,
    ReviewedMove,
    Round,
    Stats,
    Verdict,
)
from gridhall_shared.events.room import (
    Chat,
    Late,
    Left,
    News,
    Outcome,
    Player,
    RecentChat,
    Room,
    Snapshot,
    Watcher,
)
from gridhall_shared.events.tournament import (
    BreakReason,
    EntrantStatus,
    Export,
    Final,
    Finalist,
    Forfeit,
    OwnTournament,
    Standing,
    Tournament,
    TournamentGames,
    TournamentListing,
    TournamentPhase,
    Tournaments,
    Wall,
    WallBoard,
)

RoomEvent = Room | Snapshot | Chat | RecentChat | Left | Late
RecordEvent = Leaderboard | Stats | History | Replay | Review
TournamentEvent = Tournament | Wall | TournamentGames | Export | Tournaments
PeopleEvent = LinkDevice | Owner | Overview
LobbyEvent = Welcome | Pong | Profile | Renamed | Removed | Rooms | Muted | Moved | Notice | Error | Done
Event = LobbyEvent | PublicAddress | RoomEvent | RecordEvent | TournamentEvent | PeopleEvent

__all__ = [
    "BreakReason", "Chat", "Colour", "Done", "Entrant", "EntrantStatus", "Error", "Event", "Export", "Final",
    "Finalist", "Forfeit", "GameStats", "History", "KnownPlayer", "Late", "Leaderboard", "Left", "LinkDevice",
    "Listing", "LiveRoom", "Moved", "Muted", "News", "Notice", "Number", "Outcome", "Overview",
    "OwnTournament", "Owner", "Phase", "Player", "Pong", "Profile", "PublicAddress", "Rank", "RecentChat",
    "Removed", "Renamed", "Replay", "Review", "ReviewedMove", "Room", "Rooms", "Round", "SeatNumber",
    "Snapshot", "Standing", "Stats", "Tournament", "TournamentGames", "TournamentListing", "TournamentPhase",
    "Tournaments", "Verdict", "Wall", "WallBoard", "Watcher", "Welcome",
]  # fmt: skip
