"""Records the README's animation from the real app: python -m docs.animate"""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from PIL import Image

from tests import tracks
from tests.browser import harness

SIZE = {"width": 1280, "height": 720}


class Film:
    """Screenshots of a page, each with how long it is shown."""

    def __init__(self, page: Any) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.milliseconds: list[int] = []

    def shoot(self, milliseconds: int, *, settled: bool = True) -> None:
        if settled:
            self.page.wait_for_timeout(400)
            harness.settle(self.page)
            self.page.wait_for_timeout(400)
        self.frames.append(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"))
        self.milliseconds.append(milliseconds)

    def draw(self, track: Any) -> None:
        for step in harness.drag(self.page, harness.on_pad(self.page, track)):
            if step % 4 == 3:
                self.shoot(70, settled=False)
        self.shoot(2000)

    def drag_sigma(self, places: Iterable[float]) -> None:
        slider = self.page.get_by_role("slider", name="σ")
        for _ in harness.drag(self.page, [harness.place_in(slider, place) for place in places]):
            self.shoot(220)
        self.shoot(1500)

    def save(self, path: Path) -> None:
        frames = [
            frame.quantize(255, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
            for frame in self.frames
        ]
        frames[0].save(
            path, save_all=True, append_images=frames[1:], duration=self.milliseconds, loop=0
        )


def main() -> None:
    with harness.browser() as context, harness.server() as (app, _):
        page = context.new_page()
        page.set_viewport_size(SIZE)
        film = Film(page)

        harness.open_link(page, f"{app}/Draw")
        film.shoot(800)
        large_zigzag = (tracks.track("zigzag", 4, count=48) - 0.5) * 1.8 + 0.5
        film.draw(large_zigzag)
        film.draw(tracks.scribble(3, count=46))

        harness.open_link(page, f"{app}/?set=ItalyPowerDemand")
        film.shoot(1000)
        film.drag_sigma(0.5 - 0.05 * step for step in range(10))
    film.save(Path(__file__).with_name("app.gif"))


if __name__ == "__main__":
    main()
