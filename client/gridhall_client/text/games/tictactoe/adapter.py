"""The questions of a round of Tic Tac Toe."""

from dataclasses import replace

from gridhall_client.text import answers
from gridhall_client.text.client import Client, Position
from gridhall_client.text.console import Console
from gridhall_client.text.games.base import Adapter
from gridhall_client.text.games.tictactoe.board import EMPTY, Grid, Keypad, Layout, in_words
from gridhall_client.text.games.tictactoe.narrator import Narrator
from gridhall_client.text.plan import Plan
from gridhall_shared import requests
from gridhall_shared.games.base import Options
from gridhall_shared.games.tictactoe import KEYPAD, Place, TicTacToeState


class TicTacToe(Adapter):
    """Playing the computer or somebody elsewhere, or watching."""

    layout: Layout = Keypad()

    def __init__(self, console: Console, client: Client) -> None:
        super().__init__(console, client)
        self._narrator = Narrator(client.model, self.layout, by_mark=isinstance(self.layout, Grid))
        self._has_hinted = False

    @classmethod
    async def complete(cls, plan: Plan, console: Console) -> Plan:
        return replace(plan, mark=plan.mark or await console.ask("Do you want to be X or O?", answers.mark))

    @classmethod
    def options(cls, plan: Plan) -> Options:
        first = plan.first or ("X" if plan.mode == "two" else "random")
        return {"mark": plan.mark or "X", "first": first, "step": plan.mode == "computer"}

    def news(self) -> list[str]:
        lines, model = self._narrator.news(), self.client.model
        outcome = model.snapshot and model.snapshot.outcome
        has_lost = outcome and model.board_seat is not None and outcome.winner == 1 - model.board_seat
        if has_lost and self.console.typed and not self._has_hinted:
            self._has_hinted = True
            lines.append("Type /review to see the better moves.")
        return lines

    def describe(self) -> list[str]:
        state = self.client.position and self.client.position.state
        return in_words(state.board if isinstance(state, TicTacToeState) else EMPTY)

    async def play(self, position: Position) -> None:
        model, state = self.client.model, position.state
        if model.seat is None or not isinstance(state, TicTacToeState) or state.turn is None:
            await self.console.idle(needs_input=False)
        elif state.turn == model.seat:
            if seconds := self.client.clock_seconds:
                self.console.say(f"You have {seconds} seconds.")
            while True:
                number = await self.console.ask("What is your move (1-9, or -1 to stop)?", answers.place)
                await self.place(self.client, KEYPAD.index(number), position)
        elif model.snapshot and model.snapshot.awaits_step:
            if state.board != EMPTY:
                await self.console.ask("Press Enter to see the computer's move.", answers.enter)
            await self.client.require(requests.Step(), position)
        else:
            self.console.say(f"Waiting for {model.name_of(state.turn)}.")
            await self.console.idle()

    async def place(self, client: Client, index: int, position: Position) -> None:
        """Place a mark. This returns only after telling the player why that was refused."""
        error = await client.send_until_refused(Place(*divmod(index, 3)), position)
        taken = f"{self.layout.name(index).capitalize()} is already taken."
        self.console.say(taken if error.code == "cell_taken" else error.message)
