"""Short sounds, computed rather than shipped."""

import math
import os
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pygame

RATE = 22_050
NO_AUDIO = (pygame.error, NotImplementedError, OSError)
# Each note is a pitch in hertz and a length in milliseconds.
TUNES: dict[str, list[tuple[int, int]]] = {
    "click": [(880, 30)],
    "count": [(523, 110)],
    "go": [(1047, 220)],
    "eat": [(784, 45), (1175, 80)],
    "mark": [(392, 40), (523, 70)],
    "crash": [(196, 70), (147, 80), (110, 180)],
    "win": [(523, 100), (659, 100), (784, 100), (1047, 280)],
    "lose": [(392, 140), (330, 140), (262, 280)],
    "draw": [(440, 130), (440, 220)],
    "refuse": [(185, 60), (165, 100)],
    "call": [(659, 120), (880, 120), (659, 120), (880, 260)],
    "chat": [(988, 50), (1319, 90)],
}


def samples(tune: str) -> bytes:
    """Return a tune as 16-bit mono. Each note fades in and out, to avoid clicks."""
    wave = array("h")
    for pitch, ms in TUNES[tune]:
        count = RATE * ms // 1000
        for index in range(count):
            angle = math.tau * pitch * index / RATE
            loudness = min(1, index / 80) * (1 - index / count) ** 1.5
            wave.append(round(5000 * loudness * (math.sin(angle) + 0.25 * math.sin(2 * angle))))
    return wave.tobytes()


@contextmanager
def _stderr_silenced() -> Iterator[None]:
    """Without a sound card, ALSA writes a page of errors to the terminal, from C."""
    terminal, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)
        os.close(nowhere)


class Speaker:
    """Plays tunes. An open audio device costs CPU, so it stays closed until it is needed."""

    def __init__(self) -> None:
        self._sounds: dict[str, pygame.mixer.Sound] = {}
        self._has_tried = False

    def open(self) -> None:
        """Try once to open the audio device, which can take as long as several frames."""
        if not self._has_tried:
            self._has_tried = True
            with suppress(*NO_AUDIO), _stderr_silenced():
                pygame.mixer.init(RATE, -16, 1, 512, allowedchanges=0)

    def play(self, tune: str) -> None:
        """Play one of TUNES, or nothing if there is no audio device."""
        self.open()
        with suppress(*NO_AUDIO):
            if pygame.mixer.get_init():
                if tune not in self._sounds:
                    self._sounds[tune] = pygame.mixer.Sound(buffer=samples(tune))
                self._sounds[tune].play()
