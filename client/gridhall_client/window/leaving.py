"""The questions before closing the window or leaving a tournament, when that costs something."""

from gridhall_client.window.intents import Intent, Leave, Quit, Send
from gridhall_client.window.tournament.words import games_left, is_open
from gridhall_client.window.ui.confirm import Confirm
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.view import View
from gridhall_shared import requests

FORFEIT = "If the league ends before you are back, you forfeit your unplayed games."


def close_window(scene: Scene, view: View) -> list[Intent]:
    """Return what the close button does. Using it a second time answers its question."""
    cost, room = _cost_of_closing(view), view.model.room
    if not cost or (isinstance(scene, Confirm) and [Quit()] in scene.answers.values()):
        return [Quit()]
    pauses = bool(room and room.can_pause and view.seats) and view.model.phase in ("countdown", "playing")
    question = Confirm("Close Gridhall?", cost, {"Close the window": [Quit()]})
    return [Go(question), Send(requests.Pause())] if pauses else [Go(question)]


def leave(view: View) -> Intent:
    """Return what a Leave or Quit button does."""
    tournament = view.model.tournament
    if tournament is None or tournament.phase == "over" or not (tournament.you or view.model.is_organiser):
        return Leave(confirmed=True)
    if view.model.is_organiser:
        words = f"It goes on without you. To come back as its organiser, watch the code {tournament.code}."
    elif tournament.phase == "waiting":
        words = f"You are taken off the list. {tournament.code} lets you enter again."
    else:
        words = f"A game in play counts as lost. Your points stay, and {tournament.code} brings you back."
    if _has_league_games(view):
        words += f" {FORFEIT}"
    return Go(Confirm("Leave the tournament?", words, {"Leave it": [Leave(confirmed=True)]}, applies=is_open))


def _has_league_games(view: View) -> bool:
    league = view.model.tournament
    if not (league and league.phase == "running" and league.you):
        return False
    return league.you.status != "left" and games_left(league, league.you) > 0


def _cost_of_closing(view: View) -> str:
    room, tournament = view.model.room, view.model.tournament
    # With no server there is nothing to lose, and no question would stay on screen.
    if view.model.link.state == "failed":
        return ""
    if view.server == "hosting" and tournament and tournament.phase != "over":
        return "Your server stops with it, and nobody can play until you run Gridhall again."
    if _has_league_games(view) and not view.model.is_organiser:
        return f"You leave the league, and a game in play counts as lost. {FORFEIT}"
    if room is None or view.server == "private":
        return ""
    people = sum(not player.ai for player in room.players)
    if view.server == "hosting" and people + room.watcher_count > 1:
        return "Your server stops with it, and that ends the game for everybody."
    is_playing = room.seat is not None and room.phase not in ("waiting", "over")
    return "You give up your seat, and the round counts as lost." if is_playing and people > 1 else ""
