// A Snake bot in JavaScript, with no dependency. It speaks docs/protocol.md.
//
//   node bot.js ws://HOST:8765               plays one round against the computer
//   node bot.js ws://HOST:8765 CODE [NAME]   plays a whole tournament, or one round in a room
//
// It needs Node 22 or newer. On Node 20.10 or newer, run it as: node --experimental-websocket bot.js
// A server's password goes in the variable GRIDHALL_PASSWORD.

const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
const PATH_STEPS = { U: STEPS.up, D: STEPS.down, L: STEPS.left, R: STEPS.right, ".": [0, 0] };

/** Take the safe direction that leads nearest to a bean. This is the part to improve. */
function choose({ width, height, food, snakes }, seat) {
  const me = snakes[seat];
  const bodies = new Set(snakes.flatMap((snake) => (snake.alive ? cells(snake) : [])).map(String));
  const isFree = ([x, y]) => x >= 0 && x < width && y >= 0 && y < height && !bodies.has(`${x},${y}`);
  const toBean = ([x, y]) => Math.min(...food.map((bean) => Math.abs(bean[0] - x) + Math.abs(bean[1] - y)));
  const ahead = (direction) => add(me.head, STEPS[direction]);
  const safe = Object.keys(STEPS).filter((direction) => isFree(ahead(direction)));
  return safe.sort((a, b) => toBean(ahead(a)) - toBean(ahead(b)))[0] ?? me.heading;
}

/** Return a snake's cells, from head to tail. */
function cells({ head, path }) {
  const found = [head];
  for (const letter of path) found.push(add(found.at(-1), PATH_STEPS[letter]));
  return found;
}

function add([x, y], [dx, dy]) {
  return [x + dx, y + dy];
}

function stop(words, status) {
  console.log(words);
  process.exit(status);
}

async function main(address, code, name = "JavaScript bot") {
  if (!/^wss?:\/\//.test(address)) stop("Usage: node bot.js ws://HOST:8765 [CODE [NAME]]", 1);
  if (!globalThis.WebSocket) stop("Use Node 22, or on Node 20: node --experimental-websocket bot.js", 1);
  // The token makes the bot the same player after a dropped link or a restart, with its seat and points.
  const files = await import("node:fs");
  const tokenFile = `.token-${encodeURIComponent(`${name}@${address}`)}`;
  let token = files.existsSync(tokenFile) ? files.readFileSync(tokenFile, "utf8") : null;
  let triesLeft = 0;

  function connect(url) {
    const socket = new WebSocket(url);
    const send = (type, fields) => socket.send(JSON.stringify({ type, ...fields }));
    const hello = () =>
      send("hello", { protocol: 1, name, bot: true, token, password: process.env.GRIDHALL_PASSWORD });
    const enter = () =>
      code ? send("join", { code, ref: 1 }) : send("create", { game: "snake", ai: ["easy"], ref: 1 });
    let room = null;
    let isWelcome = false;
    let isLeaving = false;
    let hasFinished = false;

    const handlers = {
      welcome(welcome) {
        files.writeFileSync(tokenFile, welcome.token, { mode: 0o600 });
        [token, isWelcome, triesLeft] = [welcome.token, true, 60];
        const place = welcome.tournament ?? welcome.room;
        isLeaving = Boolean(place && code && place !== code.toUpperCase());
        if (isLeaving) send("leave");
        else if (!place) enter();
      },
      left() {
        if (hasFinished) process.exit(0);
        if (!isLeaving) stop("The bot has lost its place.", 1);
        isLeaving = false;
        enter();
      },
      room(message) {
        room = message;
        if (room.ready && !room.players.find((player) => player.seat === room.seat)?.again) {
          if (["waiting", "over"].includes(room.phase)) send("again");
        }
      },
      snapshot({ phase, state, outcome }) {
        if (isLeaving || hasFinished) return;
        if (state.game !== "snake") stop("This bot plays only Snake.", 1);
        if (phase === "playing" && state.snakes[room.seat]?.alive) {
          try {
            send("turn", { direction: choose(state, room.seat), tick: state.tick });
          } catch (error) {
            console.error(error);
            send("resign", { code: room.code });
          }
        }
        if (!outcome) return;
        console.log(
          outcome.winner === null ? "Nobody won." : outcome.winner === room.seat ? "Won." : "Lost.",
        );
        hasFinished = !room.tournament;
        if (hasFinished) send("leave");
      },
      tournament({ phase, you }) {
        if (phase === "over" && !isLeaving) stop(`The tournament is over. Points: ${you?.points ?? 0}.`, 0);
      },
      late: ({ tick }) => console.log(`The turn for tick ${tick} was late.`),
      moved(message) {
        socket.onclose = socket.onerror = null;
        socket.close();
        connect(message.url);
      },
      error({ code: reason, message, ref }) {
        if (reason === "bad_token" && !isWelcome) {
          token = null;
          hello();
        } else if (!isWelcome || ref === 1 || reason === "replaced") {
          // Trying a wrong password or code again would only use up everybody's guesses.
          stop(message, 1);
        } else console.error(message);
      },
    };
    socket.onopen = hello;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      handlers[message.type]?.(message);
    };
    socket.onclose = socket.onerror = () => {
      socket.onclose = socket.onerror = null;
      if (triesLeft-- <= 0) stop(`There is no connection to ${address}.`, 1);
      setTimeout(connect, 2000, address);
    };
  }
  connect(address);
}

main(...process.argv.slice(2));
