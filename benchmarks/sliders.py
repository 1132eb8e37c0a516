"""The time from releasing a slider or a pen to the new picture, beside a bare page.

python -m benchmarks.sliders
"""

import statistics
import sys
from typing import Any

import gak
from benchmarks.timing import row, table
from tests import tracks
from tests.browser import harness

BARE = [sys.executable, "-m", "streamlit", "run", "benchmarks/bare_page.py", "--server.port"]
TABS = (
    "Gram_spectra?view=matrix",
    "Gram_spectra?view=eigenvalues",
    "Gram_spectra?view=pca",
    "Diagonal_dominance?view=gram",
    "Positive_definiteness?view=dtw",
)
PLACES = (0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.4, 0.6, 0.45)  # along the slider; none is in the cache

# Times from the release to the frame after the one that shows a new first chart, or table of bars.
STOPWATCH = """() => {
  const first = () => document.querySelector(".js-plotly-plot, .bars");
  const old = first();
  window.lap = new Promise((done) => addEventListener("pointerup", ({ timeStamp }) => {
    const look = () => {
      const plot = first();
      const shown = !old.isConnected
        && plot?.querySelector(".main-svg, td")
        && plot.style.visibility !== "hidden";
      requestAnimationFrame(shown ? () => done(performance.now() - timeStamp) : look);
    };
    look();
  }, { once: true, capture: true }));
}"""


def wait_until_idle(page: Any) -> None:
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(400)


def milliseconds(context: Any, link: str, name: str) -> list[float]:
    """The time to the new picture, for a click at each of PLACES on the slider with this name."""
    page = context.new_page()
    page.goto(link)
    page.wait_for_selector(".js-plotly-plot .main-svg")
    laps = []
    for place in PLACES:
        wait_until_idle(page)
        slider = page.get_by_test_id("stSlider").filter(has=page.get_by_role("slider", name=name))
        track = slider.bounding_box()
        thumb = slider.get_by_role("slider").bounding_box()
        page.evaluate(STOPWATCH)
        page.mouse.click(track["x"] + place * track["width"], thumb["y"] + thumb["height"] / 2)
        laps.append(page.evaluate("window.lap"))
    page.close()
    return laps


def stroke_milliseconds(context: Any, app: str) -> list[float]:
    """The time to the answer, for each of fifteen strokes on Draw."""
    page = context.new_page()
    harness.open_link(page, f"{app}/Draw")
    laps = []
    for seed in range(15):
        wait_until_idle(page)
        page.evaluate(STOPWATCH)
        harness.draw(page, tracks.track(tracks.SHAPES[seed % 3], seed, count=30))
        laps.append(page.evaluate("window.lap"))
    page.close()
    return laps


def ratios(laps: list[float], yardstick: float) -> str:
    return f"{statistics.median(laps) / yardstick:.2f}×, {max(laps) / yardstick:.2f}×"


def print_drawing(context: Any, bare: str) -> None:
    table("Draw", "Bare page, ms", "Median, slowest")
    bare_link = f"{bare}/?size=24"  # the number of examples
    with harness.server() as (app, _):
        before = milliseconds(context, bare_link, "σ")
        laps = stroke_milliseconds(context, app)
        after = milliseconds(context, bare_link, "σ")
    yardstick = statistics.median(before + after)
    row("A stroke", f"{yardstick:.0f}", ratios(laps, yardstick))


def print_sliders(context: Any, bare: str, name: str, tab: str) -> None:
    """A row for one set on one tab. A fresh server has nothing in its cache."""
    bare_link = f"{bare}/?size={len(gak.load(name).series)}"
    with harness.server() as (app, _):
        link = f"{app}/{tab}&set={name}"
        before = milliseconds(context, bare_link, "σ")
        of_sigma = milliseconds(context, link, "σ, how")
        of_band = milliseconds(context, link, "T, how")
        after = milliseconds(context, bare_link, "σ")
    yardstick = statistics.median(before + after)
    row(
        name,
        f"`{tab}`",
        f"{yardstick:.0f}",
        ratios(of_sigma, yardstick),
        ratios(of_band, yardstick),
    )


def main() -> None:
    with harness.browser() as context, harness.server(BARE) as (bare, _):
        print_drawing(context, bare)
        table("Set", "Tab", "Bare page, ms", "σ: median, slowest", "T: median, slowest")
        for name in ("Libras", "GunPoint"):
            for tab in TABS:
                print_sliders(context, bare, name, tab)


if __name__ == "__main__":
    main()
