// Short names for the JSDoc comments. protocol.d.ts is generated from the protocol's schema.

type ClientMessage = import("./protocol.js").ClientMessage;
type AnyServerMessage = import("./protocol.js").ServerMessage;

/** The schema lets a field with a default be absent, but the server leaves those out only of snapshots. */
type Complete<T> = T extends { type: "snapshot" | "left" }
  ? T
  : T extends object
    ? { [Key in keyof T]-?: Complete<T[Key]> }
    : T;

type ServerMessage = Complete<AnyServerMessage>;
type Received<Type extends ServerMessage["type"]> = Extract<ServerMessage, { type: Type }>;
type Sent<Type extends ClientMessage["type"]> = Extract<ClientMessage, { type: Type }>;

type Room = Received<"room">;
type Player = Room["players"][number];
type Snapshot = Received<"snapshot">;
type Outcome = NonNullable<Snapshot["outcome"]>;
type FinishedRound = Received<"replay">["round"];
type Tournament = Received<"tournament">;
type Standing = Tournament["standings"][number];
type GameName = Room["game"];
type EntryRequest = Sent<"create" | "create_tournament" | "join" | "watch" | "quick" | "play_now">;
type Options = Record<string, unknown>;

type SnakeState = Extract<Snapshot["state"], { game: "snake" }>;
type SnakeBody = SnakeState["snakes"][number];
type Direction = SnakeBody["heading"];
type Point = [number, number];
type TicTacToeState = Extract<Snapshot["state"], { game: "tictactoe" }>;

type App = import("./static/app.js").App;
type Model = import("./static/net/model.js").Model;
type Content = import("./static/ui/dom.js").Content;

/** The state of the connection. A `blocked` one is not tried again until the player acts; `code` says why. */
interface Link {
  type: "link";
  state: "connecting" | "online" | "stalled" | "reconnecting" | "blocked";
  code?: string;
  message?: string;
}

/** An error, with the request that it answers. That of a move in a real-time game has none. */
type Failure = { type: "error"; code: string; message: string; instead?: string[]; request?: ClientMessage };

/** What the app and its pages hear. */
type Update =
  Exclude<ServerMessage, { type: "error" | "done" }> | Failure | Link | { type: "round_trip"; ms: number };

/** What is on screen, under any dialog. */
interface Page {
  title: string;
  view(): Content;
  /** What to ask the server. Each request is sent when it is new here, and again on a new connection. */
  questions?(): ClientMessage[];
  /** How often the questions are asked again. */
  refreshMs?: number;
  /** Hears each update, and returns true for an error that it shows itself. */
  hear?(update: Update): unknown;
  /** Returns whether the key was used. */
  press?(event: KeyboardEvent): boolean;
}

/** The page of a room or a tournament. It lasts for as long as the server says that we are there. */
interface Place extends Page {
  code: string;
  askToLeave(always?: boolean): void;
  /** Whether we would lose a round by leaving. */
  isPlaying(): boolean;
  /** Called when the page goes out of sight. */
  hide?(): void;
}

interface Dialog {
  title: string;
  view(): Content;
  /** Whether it must be answered. */
  required?: boolean;
  /** Whether what it is about has gone, which closes it. */
  isOver?(): boolean;
  /** Whether it closes when a round of ours begins, unless something is being typed in it. Others stay. */
  givesWay?: boolean;
}

/** A choice among values of some options. `Row` in menus.py explains each field. */
interface OptionRow {
  title: string;
  choices: [label: string, values: Options][];
  summary?: string;
  swapped_by?: "seat" | "rounds";
  watcher_title?: string;
  when?: Options;
}

/** A board to draw: in a room, in a replay or on a projector. */
interface Scene {
  snapshot: Snapshot;
  /** By seat. */
  players: Map<number, { label: string; colour: string }>;
  /** The viewer's seat. */
  seat?: number | null;
  showNames?: boolean;
  /** How many times faster than it was played. */
  speed?: number;
}

/** The parts of the screen of a round. room/table.js lays them out. */
interface TableParts {
  stage: Content;
  players: Content;
  /** A card over the board, or below it on an upright phone. */
  card?: Content;
  actions?: Content;
  pad?: Content;
  hint?: string;
  /** Whether the board needs most of an upright screen. */
  isLarge?: boolean;
  /** Called for a touch or a click anywhere. */
  touched?: () => void;
  /** Whether a snapshot is overdue. */
  stalled?: boolean;
}

/** One round of one game, with its input. */
interface Table {
  view(): TableParts;
  /** Whether we would lose the round by leaving. */
  isPlaying(): boolean;
  hear(update: Update): void;
  /** Returns whether the key was used. */
  press(event: KeyboardEvent): boolean;
  swipe?(direction: Direction): void;
  /** Called when the page goes out of sight. */
  hide?(): void;
}

type Mode = "computer" | "alone" | "room" | "tournament";

/** All that the page needs of a game, beside the server's description of it. */
interface Game {
  name: GameName;
  blurb: string;
  picture(): Content;
  /** A page that says what could have been played better in a finished round. */
  review?(app: App, id: string): Page;
  /** What stands for a seat in a list of players. */
  badge(seat: number, colours: string[], options: Options): Content;
  board(scene: Scene): Content;
  /** How long a replay shows this frame. */
  frameMs(snapshot: Snapshot): number;
  /** What each seat plays as, if the board doesn't name the players. */
  sides?(snapshot: Snapshot): string[];
  /** The time that the round has left, if it is played for a set time. */
  msLeft?(snapshot: Snapshot): number | null;
  /** The seats for a TV, best first, and what their scores count if they have any. `colours` are by seat. */
  standing(
    snapshot: Snapshot,
    colours: string[],
  ): {
    places: { seat: number; place: number; score?: number; isActive: boolean; badge(): Content }[];
    unit?: string;
  };
  table(app: App, room: Room, snapshot: Snapshot): Table;
}
