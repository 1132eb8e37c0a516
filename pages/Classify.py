"""The automatic model, and the paper's SVM. The tabs are in gak/pages/classify."""

from gak.pages.classify import automatic, improve, new_series, svm, views, why
from gak.ui import session, shell, state

AUTOMATIC = shell.Part("The automatic model", "needs no settings. Start here.")
SVM = shell.Part("The paper's SVM", "is a support vector machine on your kernel.")


def implied_tab() -> str | None:
    """The SVM's, for a link that speaks of its kernel or of labelling with it."""
    view = state.get("view")
    if view is None and state.query().keys() & state.OF_THE_KERNEL.keys():
        return "result"
    is_from_link = not session.current().link.is_ahead
    if view == "new" and is_from_link and state.get("model") in new_series.SVMS:
        return "svm_new"
    return None


page = shell.Page(
    "Classify",
    "A model learns the classes, or a number, from one part of the set, and is tested on the rest.",
    presets={
        "Who is speaking?": {"set": "JapaneseVowels"},
        "σ too small: it can only guess": {"set": "JapaneseVowels", "sigma": 0.03},
        "The same σ, tempered": {"set": "JapaneseVowels", "sigma": 0.03, "temperature": 1.0},
    },
    sidebar="set",
    route=implied_tab,
)

page.tab("How well?", part=AUTOMATIC)(automatic.automatic)
page.tab("Why?", part=AUTOMATIC)(why.why)
page.tab("Its views", under="why")(views.views)
page.tab("Improve it", part=AUTOMATIC)(improve.improve)
page.tab("Label new series", part=AUTOMATIC)(new_series.new)

page.tab("σ and T", "any kernel", SVM)(svm.result)
page.tab("Its mistakes", "any kernel", under="result")(svm.mistakes)
page.tab("The map", "any kernel", SVM)(svm.error_map)
page.tab("Tune", part=SVM)(svm.tune)
page.tab("Label new series with the SVM", under="tune")(new_series.svm_new)

if __name__ == "__main__":
    page.show()
