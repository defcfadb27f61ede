import itertools
import math
import random

import pygame
import pytest

from gridhall_client.window.devices import sound
from gridhall_client.window.drawing import Box, Canvas, text, theme
from gridhall_client.window.drawing.theme import visible
from gridhall_client.window.games.snake.board import Glide, Grid, SnakeBoard
from gridhall_client.window.games.snake.skins import skins
from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.games.snake import SnakeBody, SnakeState
from tests.client.window.messages import free_for_all, snake_round

BOX = Box(0, 0, 1000, 720)
AWKWARD = [
    *(
        "\0",
        "a\0b",
        "\ud800",
        "\u200b",
        "\u00ad",
        "\u202eevil",
        "\n\n",
        "",
        " ",
        "\U0010ffff",
        "<b>%s{0}</b>",
    ),
    *(
        "😀👩‍👩‍👧",
        "日本語",
        "Nguyễn",
        "שלום abc",
        "مرحبا",
        "←↑→↓✓★●",
        "e" + "\u0301" * 200,
        "﷽" * 50,
        "W" * 5000,
    ),
]


def picture(board, state, looks, size=(500, 360)):
    canvas = Canvas(pygame.Surface(size))
    board.draw(canvas, BOX, Glide(state), looks)
    return canvas


def greys(canvas, state, cell):
    rect = canvas.units.rect(Grid.fit(canvas.units, BOX, state).at(cell))
    pixels = itertools.product(range(rect.left, rect.right), range(rect.top, rect.bottom))
    return [0.299 * r + 0.587 * g + 0.114 * b for r, g, b, _ in map(canvas.surface.get_at, pixels)]


def unlike(first, second):
    """Return the share of pixels whose greys differ plainly."""
    return sum(abs(a - b) > 40 for a, b in zip(first, second, strict=True)) / len(first)


@pytest.mark.parametrize("seats", [4, 8, 32])
def test_a_board_kept_up_to_date_looks_like_one_drawn_afresh(seats):
    states = snake_round(seats) if seats <= 8 else free_for_all(seats, 150)
    looks, kept, chance = skins(SEAT_COLOURS, [0]), SnakeBoard(), random.Random(seats)
    at = 0
    while at < len(states):
        drawn = [picture(board, states[at], looks).surface for board in (kept, SnakeBoard())]
        assert pygame.image.tobytes(drawn[0], "RGB") == pygame.image.tobytes(drawn[1], "RGB"), at
        at = max(0, at + chance.choice([1, 1, 1, 2, 5, 11, 30, -3]))


@pytest.mark.parametrize("colour", ["#4ade80", "#ff5c6a", "#ffffff", "#000000"])
def test_in_greyscale_our_snake_other_snakes_heads_and_beans_all_differ(colour):
    snakes = [SnakeBody((8, row), "right", "L" * 6, True, 0) for row in (3, 8)]
    state = SnakeState(0, 125, 32, 24, [(15, 3)], snakes)
    canvas = picture(SnakeBoard(), state, skins([colour], [0]) + skins([colour]), size=(880, 634))
    ours, theirs, our_head, their_head, bean, floor = (
        greys(canvas, state, cell) for cell in [(5, 3), (5, 8), (8, 3), (8, 8), (15, 3), (20, 20)]
    )
    for first, second in itertools.combinations([ours, theirs, our_head, their_head, bean, floor], 2):
        assert unlike(first, second) > 0.12


def test_every_colour_stands_out_from_the_board():
    for red, green, blue in itertools.product(range(0, 256, 51), repeat=3):
        assert theme.contrast(visible(f"#{red:02x}{green:02x}{blue:02x}"), theme.FLOOR_CHECK) >= 3


@pytest.mark.parametrize("colour", ["#ff0000", "#ffffff", "#000000"])
def test_eight_snakes_of_one_colour_all_differ(colour):
    for first, second in itertools.combinations(skins([colour] * 8), 2):
        assert math.dist(first.stripe or first.colour, second.stripe or second.colour) > 50


@pytest.mark.parametrize("words", AWKWARD, ids=range(len(AWKWARD)))
def test_any_text_stays_in_its_box(words):
    canvas, box = Canvas(pygame.Surface((1000, 720))), Box(100, 100, 200, 30)
    canvas.text(box, words, theme.BODY)
    canvas.surface.fill((0, 0, 0), canvas.units.rect(box.inset(-1)))
    assert pygame.mask.from_threshold(canvas.surface, (0, 0, 0), (1, 1, 1)).count() == 1000 * 720
    assert all(
        text.width(line, 18, "Regular") <= 200 or len(line) == 1
        for line in text.wrap(words, 18, "Regular", 200)
    )


@pytest.mark.parametrize(("driver", "opens"), [("dummy", True), ("no-such-device", False)])
def test_every_tune_plays_or_is_skipped_without_a_device(monkeypatch, capfd, driver, opens):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    speaker = sound.Speaker()
    for tune in sound.TUNES:
        speaker.play(tune)
    assert bool(pygame.mixer.get_init()) == opens
    assert capfd.readouterr().err == ""
    pygame.mixer.quit()


@pytest.mark.parametrize("ending", ["", " #7F3A", " wins", " #7F3A wins", "’s turn: O"])
def test_a_name_that_is_too_long_keeps_what_follows_it(ending):
    short = text.shorten("W" * 24 + ending, 17, "Semibold", 140)
    assert short.endswith(f"W…{ending}")
    assert text.width(short, 17, "Semibold") <= 140
