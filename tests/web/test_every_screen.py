"""Each screen at each size: nothing is clipped or covered, controls are large enough, and axe is content."""

import pytest
from axe_playwright_python.async_playwright import Axe

from tests.web.inspection import SCRIPT
from tests.web.screens import every_screen, resize

pytestmark = pytest.mark.asyncio(loop_scope="session")

# A 4K screen shows the desktop's layout enlarged, and takes long to paint without a graphics card.
AT_4K = ("lobby", "tictactoe", "snake", "projector")
FAULTS = """() => {
  const faults = [];
  const top = document.querySelector(".sheet") ?? document.body;
  const isFixed = !!top.querySelector(".table, .viewer");
  for (const each of [document.documentElement, top]) {
    if (each.scrollWidth > each.clientWidth) faults.push(`${each.localName} scrolls sideways`);
  }
  // A board that the view follows is meant to be larger than the view.
  const boards = "snake-board, canvas:not(.followed), .paper";
  const parts = `button, input, a, summary, h1, h2, p, ${boards}, .players li, .duel .grow`;
  for (const each of top.querySelectorAll(parts)) {
    const box = each.getBoundingClientRect();
    if (!each.checkVisibility({ visibilityProperty: true })) continue;
    if (each.closest(".titles, .unseen, .log")) continue;
    const name = `${each.localName} "${each.ariaLabel ?? each.textContent}"`;
    const isControl = each.matches("button, input, a, summary");
    if (isControl && Math.min(box.width, box.height) < 43.9) faults.push(`${name} is small`);
    if (box.left < 0 || box.right > innerWidth + 0.5) faults.push(`${name} is off the side`);
    if (isFixed && (box.top < 0 || box.bottom > innerHeight + 0.5)) faults.push(`${name} is off the screen`);
    if (each.matches("button") && each.scrollWidth > each.clientWidth + 1) faults.push(`${name} overflows`);
    const list = each.closest(".players, .card, .duel .panel")?.getBoundingClientRect();
    if (list && box.bottom > list.bottom + 0.5) faults.push(`${name} is cut off`);
  }
  return [...faults, ...inspection.coveredControls()];
}"""


async def faults_of(tab, name):
    faults = []
    if not await tab.page.evaluate("'axe' in window"):
        await tab.page.evaluate(Axe().axe_script)
        await tab.page.evaluate(SCRIPT)
    for size in *["4k"] * (name in AT_4K), "desktop", "low", "sideways", "small", "phone":
        await resize(tab, size)
        faults += [f"{name} at {size}: {fault}" for fault in await tab.page.evaluate(FAULTS)]
    found = await tab.page.evaluate("axe.run({ resultTypes: ['violations'] }).then(all => all.violations)")
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return faults + [f"{name}: {each['id']} at {each['nodes'][0]['html'][:120]}" for each in serious]


@pytest.mark.timeout(300)
async def test_every_screen_fits_every_size_and_is_accessible(server, visitors):
    tab = await visitors.open(reduced_motion="reduce")
    faults = []
    async for name in every_screen(server, tab):
        faults += await faults_of(tab, name)
    assert "\n".join(faults) == ""
