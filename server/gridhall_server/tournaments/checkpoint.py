"""Reading a tournament back from its checkpoint."""

import msgspec

from gridhall_server.rooms.checkpoint import check_options, reading
from gridhall_server.rooms.room import CHECKPOINT_FORMAT
from gridhall_server.tournaments.tournament import Tournament

_PREFIX = b'{"kind":"tournament"'


def is_tournament(checkpoint: bytes) -> bool:
    """Say whether a checkpoint is a tournament's, rather than a room's."""
    return checkpoint.startswith(_PREFIX)


def decode_tournament(checkpoint: bytes) -> Tournament:
    """Return the tournament, having checked that this release can run it. Raises Unreadable."""
    with reading(checkpoint):
        tournament = msgspec.json.decode(checkpoint, type=Tournament)
        tournament.format = CHECKPOINT_FORMAT
        check_options(tournament.options)
    # Earlier releases put entrants on a break at the limit on storage, and left them there.
    for player in [player for player, each in tournament.entries.items() if each.break_reason == "storage"]:
        tournament.set_break(player, False)
    return tournament
