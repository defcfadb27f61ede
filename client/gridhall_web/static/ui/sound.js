// The window's tunes, computed rather than shipped.

import { saved } from "../storage.js";

/** Each note is a pitch in hertz, followed by a length in milliseconds. */
const TUNES = {
  count: [523, 110],
  go: [1047, 220],
  eat: [784, 45, 1175, 80],
  mark: [392, 40, 523, 70],
  crash: [196, 70, 147, 80, 110, 180],
  win: [523, 100, 659, 100, 784, 100, 1047, 280],
  lose: [392, 140, 330, 140, 262, 280],
  draw: [440, 130, 440, 220],
  refuse: [185, 60, 165, 100],
  call: [659, 120, 880, 120, 659, 120, 880, 260],
  chat: [988, 50, 1319, 90],
};

/** @type {AudioContext | undefined} */
let audio;

/** Browsers let sound begin only during a tap or a key press. */
export function unlockSound() {
  if (saved.silent || !window.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

/** @param {keyof typeof TUNES} tune */
export function play(tune) {
  if (saved.silent || audio?.state !== "running") return;
  let start = audio.currentTime;
  for (let index = 0; index < TUNES[tune].length; index += 2) {
    const end = start + TUNES[tune][index + 1] / 1000;
    const note = new OscillatorNode(audio, { type: "triangle", frequency: TUNES[tune][index] });
    // Each note swells and fades, so that none clicks.
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.18, start + 0.004);
    volume.gain.linearRampToValueAtTime(0, end);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(end);
    start = end;
  }
}

/**
 * @param {Outcome} outcome
 * @param {number | null} seat
 */
export function playResult({ winner }, seat) {
  play(winner === null ? "draw" : seat === null || winner === seat ? "win" : "lose");
}
