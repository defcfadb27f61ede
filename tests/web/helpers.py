import asyncio
import json
import re
import sys

from tests.support.answers import with_ref
from tests.support.browser import link

# A tab waits only a moment for the others to answer, and on a busy machine they take longer.
WAIT_FOR_THE_OTHER_TAB = """if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  const later = setTimeout;
  const answered = new Promise(done => {
    window.BroadcastChannel = class extends BroadcastChannel {
      constructor(name) { super(name); this.addEventListener("message", done); }
    };
  });
  window.setTimeout = (then, ms) => later(() => answered.then(() => later(then)), ms);
}"""


def port_of(server):
    return int(server.url.rpartition(":")[2])


async def operate(server, *arguments):
    command = sys.executable, "-m", "gridhall_server", *arguments, "--database", server.database
    process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    printed = (await process.communicate())[0].decode()
    assert process.returncode == 0
    return printed


async def owner_path(server):
    return re.search(r"#owner=\S+", await operate(server, "owner"))[0]


async def open_room(server, game="tictactoe", name="Heron", password=None, public=False, **options):
    """Return a Python client who hosts a new room, and the room's code."""
    host = await server.client(name, password=password)
    await host.send("create", game=game, options=options, public=public)
    return host, (await host.expect("room"))["code"]


async def in_a_game(server, tab, via=None):
    """Seat the tab as O against a Python client, and play a move each."""
    host, code = await open_room(server)
    await tab.accept(link(via or server.url, f"r/{code}"), "Otter")
    await host.expect("snapshot")
    await host.send("place", row=1, col=1)
    await tab.marks("....X....")
    await tab.place(0)
    await host.expect("snapshot", state={"board": "O...X...."})
    await tab.marks("O...X....")
    return host, code


async def plays_on(host, tab):
    """Show that the game of `in_a_game` goes on, with the tab in its seat."""
    await host.send("place", row=0, col=1)
    await tab.marks("OX..X....")
    await tab.place(7)
    await host.expect("snapshot", state={"board": "OX..X..O."})


async def with_false_server(server, tab, answer):
    """Let `answer(request, welcome)` give the messages of the page's websockets, and count those."""
    welcome = (await server.client("Otter")).welcome
    sockets = []

    def talk(socket):
        def reply(text):
            request = json.loads(text)
            for message in with_ref(answer(request, welcome), request):
                socket.send(json.dumps(message))

        sockets.append(socket)
        socket.on_message(reply)

    await tab.page.route_web_socket("**", talk)
    return sockets
