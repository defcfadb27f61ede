"""Two players at one keyboard, each with a connection."""

from gridhall_client.text import answers
from gridhall_client.text.client import Client, Position, first_of
from gridhall_client.text.console import Console
from gridhall_client.text.games.tictactoe.adapter import TicTacToe
from gridhall_client.text.games.tictactoe.board import EMPTY, Grid
from gridhall_client.text.room import RoomLoop
from gridhall_shared import events, requests
from gridhall_shared.games.tictactoe import TicTacToeState


class _ByRowAndColumn(TicTacToe):
    layout = Grid()


class TwoPlayers(RoomLoop):
    """`client` has seat 0, and `guest` seat 1."""

    def __init__(self, console: Console, client: Client, guest: Client) -> None:
        super().__init__(console, client)
        self._clients = client, guest
        self._game = self.game = _ByRowAndColumn(console, client)

    async def start(self, create: requests.Request) -> None:
        """Ask whether to play, seat both players, and play."""
        for each in self._clients:
            if await each.connect():
                await each.demand(requests.Leave())
        self.console.say(*Grid().draw(EMPTY))
        await self.confirm("Would you like to play tic tac toe?")
        room = await self.client.enter(create)
        await self._clients[1].enter(requests.Join(room.code))
        await self.play()

    def tell_news(self) -> None:
        self.console.say(*self._game.news())

    def situation(self) -> object:
        return self.client.position, self.client.model.room is None

    async def act(self, position: Position, room: events.Room) -> None:
        if not isinstance(state := position.state, TicTacToeState):
            return await self.console.idle()
        if state.board != EMPTY:
            await self.confirm("Would you like to continue playing?")
        if state.turn is None:
            return await first_of(*(client.require(requests.Again(), position) for client in self._clients))
        self.console.say(f"It is {state.marks[state.turn]}'s turn.")
        while True:
            row = await self.console.ask("What row (0 - 2) is your move in?", answers.row)
            column = await self.console.ask("What column (0 - 2) is your move in?", answers.column)
            await self._game.place(self._clients[state.turn], 3 * row + column, position)
