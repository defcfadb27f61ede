"""The stack of scenes, which follows the room or tournament that the server has us in."""

from gridhall_client.session.renaming import NameChange
from gridhall_client.window.games.registry import scene_for
from gridhall_client.window.intents import Connect
from gridhall_client.window.menus.connecting import Connecting
from gridhall_client.window.room.overview import Overview
from gridhall_client.window.room.scene import RoomScene
from gridhall_client.window.sessions import Sessions
from gridhall_client.window.tournament.scene import TournamentScene
from gridhall_client.window.ui.confirm import Confirm
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.view import View
from gridhall_shared import events


class SceneStack:
    """The `top` scene is on show. `room` is the one that shows our room, wherever it lies."""

    def __init__(self, first: Scene) -> None:
        self.room: RoomScene | None = None
        self._scenes = [first]
        self._tournament: tuple[str, Scene] | None = None
        self._room_key: tuple[str, str, int | None] | None = None

    @property
    def top(self) -> Scene:
        """The scene on show."""
        return self._scenes[-1]

    def push(self, scene: Scene, instead: bool = False) -> None:
        """Show a scene over the top one, or `instead` of it."""
        if instead:
            self._scenes.pop()
        if isinstance(scene, Confirm):
            scene.below = self.top
        self._scenes.append(scene)

    def pop(self) -> None:
        """Return to the scene before, if there is one."""
        if len(self._scenes) > 1:
            self._scenes.pop()

    def rename(self, change: NameChange) -> None:
        """Change a name in every scene, the covered ones too."""
        for scene in self._scenes:
            scene.rename(change)

    def follow(self, sessions: Sessions | None, view: View, target: Connect) -> None:
        """Show where the server has us, or what went wrong if the link to `target` has failed."""
        if view.model.link.state != "failed":
            self._follow_tournament(sessions.tournament if sessions else None)
            self._follow_room(sessions.room if sessions else None, view)
            return
        if any(scene.online for scene in self._scenes):
            self._scenes = [*(each for each in self._scenes if not each.online), Connecting(target, view.now)]
        self.room = self._room_key = self._tournament = None

    def _follow_tournament(self, tournament: events.Tournament | None) -> None:
        """Open or close the tournament's scene, which stays under the scene of each of its games."""
        code, before = self._tournament or (None, self.room)
        if code == (tournament.code if tournament else None):
            return
        if before:
            del self._scenes[self._scenes.index(before) :]
        self.room = self._room_key = self._tournament = None
        if tournament:
            self._tournament = tournament.code, TournamentScene()
            self._scenes.append(self._tournament[1])

    def _follow_room(self, room: events.Room | None, view: View) -> None:
        snapshot, before, old_key = view.model.snapshot, self.room, self._room_key
        # Each round gets a fresh scene, and so does the wait before one.
        key = (room.code, room.game, snapshot.round if snapshot else None) if room else None
        if key == old_key:
            return
        questions = self._take_questions()
        typed_in = next((each for each in reversed(self._scenes) if isinstance(each, RoomScene)), None)
        at = self._scenes.index(before) if before else len(self._scenes)
        self._scenes, above = self._scenes[:at], self._scenes[at + 1 :]
        self._room_key, self.room = key, None
        if room:
            self.room = scene_for(snapshot.state) if snapshot else Overview()
            self.room.take_over(typed_in)
            # Scenes above, such as the options, stay open until a round begins or the room changes.
            is_same_wait = old_key is not None and old_key[0] == room.code and snapshot is None
            self._scenes += [self.room, *(above if is_same_wait else ())]
        elif self._tournament and isinstance(self.top, RoomScene):
            self.top.take_over(typed_in)
        if self._tournament or (room and old_key and old_key[0] == room.code):
            for question in questions:
                self.push(question)

    def _take_questions(self) -> list[Scene]:
        questions: list[Scene] = []
        while isinstance(self.top, Confirm):
            questions.insert(0, self._scenes.pop())
        return questions
