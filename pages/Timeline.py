"""Continuous recordings. The tabs are in gak/pages/timeline."""

from gak.pages.timeline import learning, new_recordings
from gak.ui import shell

page = shell.Page(
    "Timeline",
    "A model labels every moment of a continuous recording. "
    "Drag over any part of the signals to find the others like it.",
    sidebar="none",
)

page.tab("Timeline")(learning.timeline)
page.tab("Your recordings")(new_recordings.upload)
page.tab("Label new ones")(new_recordings.new_recordings)

if __name__ == "__main__":
    page.show()
