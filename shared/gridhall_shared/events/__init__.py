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
    Standing,
    Tournament,
    TournamentGames,
    TournamentListing,
    TournamentPhase,
    Wall,
    WallBoard,
)

RoomEvent = Room | Snapshot | Chat | RecentChat | Left | Late
RecordEvent = Leaderboard | Stats | History | Replay | Review
TournamentEvent = Tournament | Wall | TournamentGames | Export
LobbyEvent = Welcome | Pong | Profile | Renamed | Removed | Rooms | Muted | Moved | Notice | Error | Done
Event = LobbyEvent | PublicAddress | RoomEvent | RecordEvent | TournamentEvent

__all__ = [
    "BreakReason", "Chat", "Colour", "Done", "Entrant", "EntrantStatus", "Error", "Event", "Export",
    "GameStats", "History", "Late", "Leaderboard", "Left", "Listing", "Moved", "Muted", "News", "Notice",
    "Number", "Outcome", "Phase", "Player", "Pong", "Profile", "PublicAddress", "Rank", "RecentChat",
    "Removed", "Renamed", "Replay", "Review", "ReviewedMove", "Room", "Rooms", "Round", "SeatNumber",
    "Snapshot", "Standing", "Stats", "Tournament", "TournamentGames", "TournamentListing", "TournamentPhase",
    "Verdict", "Wall", "WallBoard", "Watcher", "Welcome",
]  # fmt: skip
