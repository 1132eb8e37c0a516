"""From releasing a slider or a pen to the new picture, beside a bare page: python -m benchmarks.sliders"""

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

# Times from the release to the frame after the one in which a new first chart, or table of bars, is on show.
STOPWATCH = """() => {
  const first = () => document.querySelector(".js-plotly-plot, .bars"), old = first();
  window.lap = new Promise((done) => addEventListener("pointerup", ({ timeStamp }) => {
    const look = () => {
      const plot = first();
      const shown = !old.isConnected && plot?.querySelector(".main-svg, td") && plot.style.visibility !== "hidden";
      requestAnimationFrame(shown ? () => done(performance.now() - timeStamp) : look);
    };
    look();
  }, { once: true, capture: true }));
}"""


def milliseconds(context: Any, link: str, name: str) -> list[float]:
    page, laps = context.new_page(), []
    page.goto(link)
    page.wait_for_selector(".js-plotly-plot .main-svg")
    for place in PLACES:
        page.wait_for_selector("[data-test-script-state=notRunning]")
        page.wait_for_timeout(400)
        slider = page.get_by_test_id("stSlider").filter(has=page.get_by_role("slider", name=name))
        track, thumb = slider.bounding_box(), slider.get_by_role("slider").bounding_box()
        page.evaluate(STOPWATCH)
        page.mouse.click(track["x"] + place * track["width"], thumb["y"] + thumb["height"] / 2)
        laps.append(page.evaluate("window.lap"))
    page.close()
    return laps


def stroke_milliseconds(context: Any, app: str) -> list[float]:
    page, laps = context.new_page(), []
    harness.open_link(page, f"{app}/Draw")
    for seed in range(15):
        page.wait_for_selector("[data-test-script-state=notRunning]")
        page.wait_for_timeout(400)
        page.evaluate(STOPWATCH)
        harness.draw(page, tracks.track(tracks.SHAPES[seed % 3], seed, count=30))
        laps.append(page.evaluate("window.lap"))
    page.close()
    return laps


def ratios(laps: list[float], yardstick: float) -> str:
    return f"{statistics.median(laps) / yardstick:.2f}×, {max(laps) / yardstick:.2f}×"


def drawing(context: Any, bare: str) -> None:
    table("Draw", "Bare page, ms", "Median, slowest")
    link = f"{bare}/?size=24"  # the number of examples
    with harness.server() as (app, _):
        before, laps = milliseconds(context, link, "σ"), stroke_milliseconds(context, app)
        yardstick = statistics.median(before + milliseconds(context, link, "σ"))
    row("A stroke", f"{yardstick:.0f}", ratios(laps, yardstick))


def main() -> None:
    with harness.browser() as context, harness.server(BARE) as (bare, _):
        drawing(context, bare)
        table("Set", "View", "Bare page, ms", "σ: median, slowest", "T: median, slowest")
        for name in ("Libras", "GunPoint"):
            for view in TABS:
                with harness.server() as (app, _):
                    link = f"{bare}/?size={len(gak.load(name).series)}"
                    before = milliseconds(context, link, "σ")
                    laps = [
                        milliseconds(context, f"{app}/{view}&set={name}", slider)
                        for slider in ("σ, how", "T, how")
                    ]
                    yardstick = statistics.median(before + milliseconds(context, link, "σ"))
                row(
                    name,
                    f"`{view}`",
                    f"{yardstick:.0f}",
                    *(ratios(each, yardstick) for each in laps),
                )


if __name__ == "__main__":
    main()
