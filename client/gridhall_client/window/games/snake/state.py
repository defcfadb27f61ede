"""The Snake room that a view shows."""

from gridhall_client.window.games.snake.skins import Skin, skins
from gridhall_client.window.room.round import snapshot_of
from gridhall_client.window.ui.players import colours
from gridhall_client.window.view import View
from gridhall_shared.games.snake import SnakeState


def state_of(view: View) -> SnakeState:
    """Return the board of a Snake room."""
    state = snapshot_of(view).state
    assert isinstance(state, SnakeState)
    return state


def own_seats(view: View) -> list[int]:
    """Return this window's seats that have a snake. One who joins between rounds has none yet."""
    return [seat for seat in view.seats if seat < state_of(view).seats]


def skins_of(view: View) -> list[Skin]:
    """Return each seat's skin. With two at the keyboard only the first gets the outline."""
    return skins(colours(view.model.players)[: state_of(view).seats], view.seats[:1])


def ranking(state: SnakeState) -> list[tuple[int, int]]:
    """Return each seat's rank and the seat, best first."""
    return sorted((rank, seat) for seat, rank in enumerate(state.ranks()))
