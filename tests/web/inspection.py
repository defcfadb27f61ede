"""Whether a page has a way on, every control can be reached uncovered, and the focus is visible."""

from pathlib import Path

from playwright.async_api import TimeoutError as PlaywrightTimeout

from tests.support.browser import NEXT_FRAME, WAIT_SECONDS

SCRIPT = Path(__file__).with_name("inspect.js").read_text()


async def inspected(tab):
    """Prepare a new tab for `faults_in`, and return it."""
    await tab.page.add_init_script(SCRIPT)
    return tab


async def faults_in(tab, seconds=WAIT_SECONDS):
    """Return the page's faults. A page that is loading has so many seconds to offer a way on."""
    look = f"{NEXT_FRAME}.then(() => inspection.hasWayOn() ? inspection.faults() : null)"
    if (faults := await tab.page.evaluate(look)) == []:
        return []
    try:
        if faults is None:
            await tab.page.wait_for_function("() => inspection.hasWayOn()", timeout=seconds * 1000)
    except PlaywrightTimeout:
        return ["way on: the screen has none"]
    # What lasts for one frame, such as a board that has yet to be measured, is seen by nobody.
    again = await tab.page.evaluate(look) or []
    return [fault for fault in again if faults is None or fault in faults]
