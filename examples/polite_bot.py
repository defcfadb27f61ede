"""A bot that reads every message: python polite_bot.py [ADDRESS]"""

import asyncio
import sys

from gridhall_client import TicTacToeView, connect


async def main(address: str | None = None) -> None:
    """Play a round, say thank you, and leave once the room has heard it."""
    async with connect(address, name="Polite") as bot:
        bot.send("create", game="tictactoe", ai=["perfect"])
        async for message in bot:
            if isinstance(bot.view, TicTacToeView):
                bot.play(bot.view, bot.view.free_places()[0])
            elif message["type"] == "snapshot" and message["phase"] == "over":
                bot.send("chat", text="Good game!")
            elif message["type"] in ("chat", "error"):
                print(message)
                break


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
