"""A set without its labels. The tabs are in gak/pages/cluster."""

from gak.pages.cluster import average, clusters, neighbours
from gak.ui import shell

page = shell.Page(
    "Cluster",
    "With no labels, the kernel can still say which series are alike, which are odd, "
    "and what is typical.",
    presets={
        "It finds the nine speakers": {"set": "JapaneseVowels", "view": "labels"},
        "Three shapes": {"set": "cbf", "view": "members"},
        "The mean smears a peak": {"set": "shifted", "view": "average"},
    },
    sidebar="set",
)

page.tab("Map")(clusters.overview)
page.tab("The clusters")(clusters.members)
page.tab("How many?")(clusters.how_many)
page.tab("Against the labels")(clusters.labels)
page.tab("Odd ones")(neighbours.odd)
page.tab("Similar ones")(neighbours.similar)
page.tab("Average")(average.average)

if __name__ == "__main__":
    page.show()
