"""What a player can type at any time in a room."""

from collections.abc import Callable

from gridhall_client.text.client import Client
from gridhall_client.text.console import BadAnswer, Console
from gridhall_client.text.games import ADAPTERS
from gridhall_client.text.lists import people_lines
from gridhall_client.text.tournament_news import standings_lines
from gridhall_shared import events, requests
from gridhall_shared.games import GAMES
from gridhall_shared.labels import Named, tagged
from gridhall_shared.text import name_key

HELP = (
    "board          reads out the board in words",
    "/say TEXT      chats with the room",
    "/reverse TEXT  chats, with the words in reverse order",
    "/mute NAME     hides somebody's chat; /unmute shows it again",
    "/name NAME     changes your name",
    "/who           lists who is here",
    "/line, /watch  gets in line for a seat; gives up your seat or place, to watch",
    "/computer      in the queue for a quick match: plays the computer meanwhile",
    "/accept, /stay takes the match when somebody comes; stops looking for one",
    "/resign        gives up the round",
    "/review        shows the mistakes of the round of Tic Tac Toe that has just ended",
    "/game NAME     host: changes the game, between rounds",
    "/start         host: begins without waiting",
    "/kick NAME     host: puts somebody out, and if they are playing, you lose the round too",
    "/host NAME     host: makes somebody else the host",
    "/standings     in a tournament: shows them; /break and /back take a break and end it",
    "/rooms         lists the public rooms",
    "/leaderboard   shows this game's leaderboard",
    "quit           stops the game",
)
HOST_ACTIONS = {"/game": "change_game", "/start": "start", "/kick": "kick", "/host": "hand_over"}


class Commands:
    """`describe` returns the board in words."""

    def __init__(self, console: Console, client: Client, describe: Callable[[], list[str]]) -> None:
        self._console = console
        self._client = client
        self._model = client.model
        self._actions: dict[str, Callable[[str], object]] = {
            "/help": lambda _: self._help(),
            "/board": lambda _: console.say(*describe()),
            "/say": self._chat,
            "/reverse": lambda text: self._chat(text and f"/reverse {text}"),
            "/mute": lambda name: self._mute(name, muted=True),
            "/unmute": lambda name: self._mute(name, muted=False),
            "/name": self._rename,
            "/who": lambda _: console.say(*people_lines(self._room)),
            "/line": lambda _: self._send(requests.Wait()),
            "/watch": lambda _: self._send(requests.StepOut()),
            "/computer": self._play_meanwhile,
            "/accept": self._accept,
            "/stay": lambda _: self._send(requests.Configure(seeking=False)),
            "/resign": lambda _: self._send(requests.Resign()),
            "/review": self._review,
            "/game": self._change_game,
            "/start": lambda _: self._send(requests.Start()),
            "/kick": lambda name: self._send(requests.Kick(self._find(name).player)),
            "/host": lambda name: self._send(requests.HandOver(self._find(name).player)),
            "/standings": self._standings,
            "/break": lambda _: self._send(requests.TakeBreak()),
            "/back": lambda _: self._send(requests.TakeBreak(on=False)),
            "/rooms": lambda _: self._send(requests.List()),
            "/leaderboard": self._leaderboard,
        }

    def run(self, line: str) -> bool:
        """Carry out a line if it is a command, and return whether it was."""
        word, _, rest = line.partition(" ")
        word = {"help": "/help", "?": "/help", "board": "/board"}.get(word.lower(), word.lower())
        if word not in self._actions:
            return False
        try:
            self._actions[word](rest.strip())
        except BadAnswer as error:
            self._console.say(str(error))
        return True

    @property
    def _room(self) -> events.Room:
        if self._model.room is None:
            raise BadAnswer("You are in no room.")
        return self._model.room

    def _send(self, request: requests.Request) -> None:
        self._client.session.send(request)

    def _help(self) -> None:
        """List the commands, without those of a host that we can't use now."""
        for line in HELP:
            if (action := HOST_ACTIONS.get(line.split()[0])) is None or self._model.can(action):
                self._console.say(line)

    def _play_meanwhile(self, _: str) -> None:
        room = self._room
        if not (room.quick and room.phase == "waiting"):
            raise BadAnswer("You are not waiting for a quick match.")
        weakest = next(iter(GAMES[room.game].strategies))
        self._client.move(requests.Create(room.game, ai=[weakest], seeking=True))

    def _accept(self, _: str) -> None:
        if not self._room.offer:
            raise BadAnswer("No match is on offer.")
        self._client.move(requests.Quick(self._room.game))

    def _chat(self, text: str) -> None:
        if self._model.me and not self._model.me.chat:
            raise BadAnswer("Chat is switched off on this server.")
        if not text:
            raise BadAnswer("Type your text after the command.")
        self._send(requests.Chat(text))

    def _mute(self, name: str, *, muted: bool) -> None:
        person = self._find(name)
        self._send(requests.Mute(person.player, muted))
        self._console.say(f"{person.label} is {'' if muted else 'no longer '}muted.")

    def _leaderboard(self, _: str) -> None:
        self._send(requests.Leaderboard(self._room.game, "solo" if self._room.seats == 1 else "people"))

    def _standings(self, _: str) -> None:
        if self._model.tournament is None:
            raise BadAnswer("You are in no tournament.")
        self._console.say(*standings_lines(self._model.tournament))

    def _rename(self, name: str) -> None:
        if not name:
            raise BadAnswer("Type a name after the command.")
        self._send(requests.Profile(name))

    def _review(self, _: str) -> None:
        if not (self._model.snapshot and self._model.snapshot.replay):
            raise BadAnswer("A round can be reviewed once it is over.")
        self._send(requests.Review(self._model.snapshot.replay))

    def _change_game(self, typed: str) -> None:
        games = [
            game.name for game in GAMES.values() if name_key(typed) in map(name_key, (game.name, game.title))
        ]
        if not games or games[0] not in ADAPTERS:
            raise BadAnswer(f"Type {' or '.join(f'/game {name}' for name in ADAPTERS)}.")
        self._send(requests.Configure(game=games[0]))

    def _find(self, typed: str) -> Named:
        """Return the one other person here with this name, `name #tag` or `#tag`."""
        me = self._model.me and self._model.me.player
        room = self._model.room
        here: list[Named] = [*room.played, *room.players, *room.watchers] if room else []
        others = {each.player: each for each in [*self._model.chat, *here] if each.player != me}.values()
        found = [each for each in others if name_key(typed) in (name_key(each.name), name_key(each.label))]
        tag = typed.rpartition("#")[2]
        if not found and tag:
            found = [each for each in others if each.tag.lower() == tag.lower()]
        if len(found) > 1:
            raise BadAnswer(f"Which one? Type {' or '.join(tagged(each.name, each.tag) for each in found)}.")
        if not found:
            raise BadAnswer(
                f"Nobody else here is called “{typed}”." if typed else "Type a name after the command."
            )
        return found[0]
