import itertools

import pygame
import pytest

from gridhall_client.session.updates import RoundTrip
from gridhall_client.window.app import SECTIONS
from gridhall_client.window.devices.gamepad import Gamepads
from gridhall_client.window.games.snake.motion import DISPLAY_MS
from gridhall_shared import events, requests
from gridhall_shared.games import snake
from gridhall_shared.games.snake import SnakeBody, SnakeState
from tests.client.window import messages, screens
from tests.client.window.messages import players, room, snake_round, snapshot, with_dead

RED = (255, 0, 0)


@pytest.fixture
def game(stage):
    screens.snake(stage)
    stage.draw()
    stage.sent()
    return stage


def alone(tick, grown=0, **more):
    body = SnakeBody((3 + tick, 2), "right", "LL" + "." * grown, True, tick)
    return snapshot(SnakeState(tick, 120, 10, 6, [], [body]), seq=tick, **more)


def nose(stage):
    board = stage.draw().subsurface((0, 0, 950, 720))
    return max(rect.right for rect in pygame.mask.from_threshold(board, RED, (1, 1, 1)).get_bounding_rects())


def turn(direction):
    """The turn that a key sends in the `game` fixture."""
    return snake.Turn(direction, seen=snake_round()[-1].tick)


def test_arrows_and_wasd_steer_and_name_the_tick_on_the_screen(game):
    game.press("up", "left", "s", "d")
    assert game.sent() == [turn(way) for way in ("up", "left", "down", "right")]


def test_wasd_goes_by_place_on_a_french_keyboard(game):
    game.post(pygame.KEYDOWN, key=pygame.K_z, scancode=pygame.KSCAN_W, mod=0)
    game.post(pygame.KEYDOWN, key=pygame.K_w, scancode=pygame.KSCAN_Z, mod=0)
    assert game.sent() == [turn("up")]


def test_the_buttons_at_the_bottom_right_steer_as_the_mouse_goes_down(game):
    for name in ("Up", "Down", "Left", "Right"):
        x, y = game.controls[name].box.centre
        assert x > 960 and y > 560
        game.post(pygame.MOUSEBUTTONDOWN, pos=(x, y), button=1)
        assert game.sent() == [turn(name.lower())]
        game.post(pygame.MOUSEBUTTONUP, pos=(x, y), button=1)
        assert game.sent() == []


def test_a_gamepad_steers_once_a_push_and_pauses(game):
    gamepads = Gamepads()
    for value in (-25_000, -32_000, -19_000, -26_000, 0, 30_000):
        stick = pygame.event.Event(pygame.CONTROLLERAXISMOTION, instance_id=0, axis=1, value=value)
        game.app.handle(gamepads.translate(stick))
    for button in (pygame.CONTROLLER_BUTTON_DPAD_LEFT, pygame.CONTROLLER_BUTTON_START):
        game.app.handle(gamepads.translate(pygame.event.Event(pygame.CONTROLLERBUTTONDOWN, button=button)))
    assert game.sent() == [*map(turn, ("up", "down", "left")), requests.Pause()]


def test_a_key_is_acknowledged_before_the_server_answers(game):
    pixel = game.app.view.units.rect(game.controls["Up"].box.inset(8)).topleft
    unlit = game.draw().get_at(pixel)
    game.press("up")
    assert game.draw().get_at(pixel) != unlit
    game.wait(300)
    assert game.draw().get_at(pixel) == unlit


def test_a_snake_glides_to_the_latest_snapshot_in_a_tick_and_no_further(stage):
    screens.lobby(stage)
    stage.tell(room("snake", players(1, colour="#ff0000")), alone(0))
    noses = [nose(stage)]
    stage.tell(alone(1))
    for _ in range(5):
        stage.wait(30)
        noses.append(nose(stage))
    steps = [after - before for before, after in itertools.pairwise(noses)]
    assert steps[0] > 10
    ms = [30 + DISPLAY_MS, 30, 30, 30 - DISPLAY_MS, 0]
    assert steps == pytest.approx([sum(steps) * each / 120 for each in ms], abs=1.5)
    assert stage.app.redraw_at == stage.now


def test_a_board_whose_ticks_have_stopped_is_not_shown_as_live(game):
    game.wait(400)
    assert "not live" not in game.read()
    game.wait(300)
    assert "not live" in game.read()


def test_the_countdown_counts_and_points_out_our_snake(stage):
    screens.countdown(stage)
    assert stage.read().startswith("Heron Lynx Computer ") and " 3 You " in stage.read()
    stage.wait(1000)
    assert " 2 You " in stage.read()
    assert stage.sounds.count("count") == 2


@pytest.mark.parametrize(
    ("trip", "late_turns", "warns"), [(200, True, False), (300, True, True), (200, False, True)]
)
def test_a_round_trip_that_makes_turns_late_suggests_a_slower_game(game, trip, late_turns, warns):
    assert "24 ms" in game.read()
    game.tell(room("snake", players(4), {"late_turns": late_turns}), *[RoundTrip(trip)] * 12)
    assert ("slower game" in game.read()) == warns


def test_pause_and_resume_by_mouse_and_by_space(game):
    game.click("Pause")
    game.tell(snapshot(snake_round()[-1], "paused", seq=3, paused_by=1))
    assert "Heron paused the game" in game.read()
    game.press("space")
    assert game.sent() == [requests.Pause(), requests.Resume()]


def test_escape_pauses_and_asks_before_leaving(game):
    game.press("escape")
    assert game.sent() == [requests.Pause()]
    game.press("right", "right", "return")
    assert game.sent()[0] == requests.Leave()


def test_the_question_about_stopping_closes_when_the_round_ends(game):
    game.press("escape")
    game.tell(snapshot(snake_round()[-1], "paused", seq=2, paused_by=0))
    assert "Stop this game?" in game.read() and "Paused" not in game.read()
    game.tell(snapshot(with_dead(snake_round()[-1], 0, 2, 3), "over", (1, "last_alive"), 3))
    assert "Stop this game?" not in game.read()


def test_death_shows_the_length_with_play_it_again_and_quit_under_it(stage):
    screens.snake_over(stage)
    ours, text = snake_round()[-1].snakes[0], stage.read()
    for words in (
        "Heron wins",
        "You hit the wall.",
        f"LENGTH {ours.length} Score: {ours.score} moves · place 2 of 4 · best 57",
    ):
        assert words in text
    again, leave = stage.controls["Play it again"].box, stage.controls["Quit the room"].box
    assert again.y == leave.y > 360
    stage.sent()
    stage.press("right", "return")
    assert stage.sent() == [requests.Again()]


@pytest.mark.parametrize(
    ("best", "grown", "is_new"), [(0, 0, False), (4, 1, False), (4, 2, True), (0, 1, True)]
)
def test_only_a_greater_length_is_a_new_best(stage, best, grown, is_new):
    screens.lobby(stage)
    stage.tell(room("snake", players(1)), alone(4, grown))
    stage.tell(events.Stats("p0", "Otter", "", [events.GameStats("snake", None, 1, 0, 1, best)]))
    stage.tell(snapshot(with_dead(alone(4, grown).state, 0), "over", (None, "died"), seq=9))
    assert ("new best!" in stage.read()) == is_new
    assert stage.sounds[-1] == "crash"


def test_with_others_alive_the_card_makes_way_and_the_wish_waits_for_the_end(stage):
    screens.out(stage)
    assert "You are out You hit the wall." in stage.read()
    stage.wait(4100)
    stage.tell(snapshot(with_dead(snake_round()[-1], 0), seq=4))
    assert "You are out, and watching." in stage.read()
    stage.sent()
    stage.click("Play it again")
    assert stage.sent() == []
    stage.tell(snapshot(with_dead(snake_round()[-1], 0, 1, 2), "over", (3, "last_alive"), seq=5))
    assert stage.sent() == [requests.Again()]


@pytest.mark.parametrize("seeking", [False, True])
def test_against_computers_nobody_waits_for_the_round_to_end(stage, seeking):
    screens.coin_toss(stage)
    table = room("snake", players(4, computers=3), seeking=seeking)
    stage.tell(table, snapshot(with_dead(snake_round()[-1], 0)))
    stage.sent()
    stage.click("Play it again")
    assert stage.sent() == [
        requests.Leave(),
        requests.Create("snake", messages.OPTIONS["snake"], ["normal"] * 3, seeking=seeking),
    ]


def test_a_watcher_has_nothing_to_steer(game):
    game.tell(room("snake", players(4), seat=None))
    game.press("up", "w")
    assert game.sent() == []
    assert "you are watching" in game.read()
    assert game.read().startswith("Otter Heron Lynx Badger")


def test_the_players_are_listed_by_rank_and_a_death_says_whom_the_snake_hit(game):
    state = with_dead(snake_round()[-1], 1, cause="snake")
    state.snakes[1].hit = 2
    game.tell(snapshot(state, seq=3))
    told, listed = game.read().split("PLAYERS")
    assert "Heron ran into Lynx." in told
    names = ["Otter", "Heron", "Lynx", "Computer"]
    assert [state.ranks()[names.index(name)] for name in sorted(names, key=listed.index)] == sorted(
        state.ranks()
    )


def test_a_dead_snake_fades_away(stage):
    screens.lobby(stage)
    stage.tell(room("snake", players(2, colour="#ff0000")))
    reds = []
    for tick in range(10):
        living, dead = (
            SnakeBody((3, 0), "right", "LL", True, tick),
            SnakeBody((8, 4), "right", "L" * 8, False, 0),
        )
        stage.tell(snapshot(SnakeState(tick, 120, 9, 6, [], [living, dead]), seq=tick))
        reds.append(stage.draw().get_at((490, 515)).r)
    assert reds[:9] == sorted(set(reds), reverse=True)
    assert reds[9] == reds[8] <= 20


def test_a_key_counts_for_a_snapshot_only_once_that_has_been_on_the_screen(stage):
    screens.lobby(stage)
    stage.tell(room("snake", players(1), {"late_turns": False}), alone(0))
    for tick in (1, 2):
        stage.draw()
        stage.wait(120)
        stage.tell(alone(tick))
    stage.press("down")
    stage.draw()
    stage.press("down")
    assert [each.seen for each in stage.sent()[-2:]] == [1, 2]


@pytest.mark.parametrize("ranked", [True, False])
def test_the_countdown_of_a_solo_round_says_whether_it_counts(stage, ranked):
    screens.lobby(stage)
    stage.tell(room("snake", players(1), ranked=ranked), alone(0, phase="countdown", clock_ms=3000))
    assert ("This round counts for" if ranked else "This round does not count for") in stage.read()
    assert ("not ranked" in stage.read()) != ranked


def test_partial_frames_show_what_a_whole_one_would_and_their_sections_cover_the_screen(stage):
    screens.snake_crowd(stage)
    assert stage.app.draw(stage.surface, may_be_partial=True) == [stage.surface.get_rect()]
    stage.wait(40)
    whole = stage.draw().copy()
    stage.surface.fill("magenta")
    [board] = stage.app.draw(stage.surface, may_be_partial=True)
    assert board.size < whole.get_size()
    assert pixels(stage.surface.subsurface(board)) == pixels(whole.subsurface(board))
    for section in range(SECTIONS):
        stage.app.draw(stage.surface, may_be_partial=True, section=section)
    assert pixels(stage.surface) == pixels(whole)


def pixels(surface):
    return pygame.image.tobytes(surface, "RGB")
