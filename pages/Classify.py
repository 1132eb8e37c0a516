"""The automatic classifier, and an SVM on the chosen kernel. The tabs are in gak/pages/classify."""

from gak.pages.classify import automatic, new_series, svm, views, why
from gak.ui import shell

page = shell.Page(
    "Classify",
    "A model learns the classes, or a number, from one part of the set, and is tested on the rest. "
    "The automatic one needs no settings. The support vector machine (SVM) uses your kernel.",
    presets={
        "Who is speaking?": {"set": "JapaneseVowels"},
        "σ too small: it can only guess": {"set": "JapaneseVowels", "sigma": 0.03},
        "The same σ, tempered": {"set": "JapaneseVowels", "sigma": 0.03, "temperature": 1.0},
    },
    sidebar="any kernel",
    kernel_tab="result",
)

page.tab("Automatic", sidebar="set")(automatic.automatic)
page.tab("Why?", sidebar="set")(why.why)
page.tab("Views", sidebar="set")(views.views)
page.tab("Your SVM")(svm.result)
page.tab("Its mistakes")(svm.mistakes)
page.tab("σ × T map")(svm.error_map)
page.tab("Tune", sidebar="set")(svm.tune)
page.tab("Label new series", sidebar="set")(new_series.new)

if __name__ == "__main__":
    page.show()
