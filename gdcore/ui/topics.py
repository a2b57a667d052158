"""The pages of the app, in the order of the menu."""

from dataclasses import dataclass
from pathlib import Path

from gdcore.errors import N_

_PACKAGE = Path(__file__).parents[1]
# A wheel carries app.py and pages/ inside the package; a checkout has them beside it.
APP_FOLDER = _PACKAGE / "app" if (_PACKAGE / "app").is_dir() else _PACKAGE.parent


@dataclass(frozen=True)
class Topic:
    path: str  # in the address; the script in pages/ has the same name, with underscores
    section: str
    title: str
    sentence: str
    icon: str

    @property
    def script(self) -> str:
        return f"pages/{self.path.replace('-', '_')}.py"


_LANDSCAPES, _FITTING = N_("Landscapes"), N_("Fitting data")

TOPICS = {
    topic.path: topic
    for topic in (
        Topic(
            "gradient",
            _LANDSCAPES,
            N_("The gradient"),
            N_("Which way is steepest, and why?"),
            ":material/explore:",
        ),
        Topic(
            "descent-1d",
            _LANDSCAPES,
            N_("1-D descent"),
            N_("Follow the slope downhill, one step at a time."),
            ":material/timeline:",
        ),
        Topic(
            "surface-2d",
            _LANDSCAPES,
            N_("2-D surface"),
            N_("Valleys, saddles and pits, and the optimisers that cross them."),
            ":material/landscape:",
        ),
        Topic(
            "regression",
            _FITTING,
            N_("Linear regression"),
            N_("Watch a line learn your data."),
            ":material/scatter_plot:",
        ),
        Topic(
            "normalisation",
            _FITTING,
            N_("Normalisation"),
            N_("Why scale the features?"),
            ":material/straighten:",
        ),
        Topic(
            "batch-vs-stochastic",
            _FITTING,
            N_("Batch vs stochastic"),
            N_("What does noise buy, and what does it cost?"),
            ":material/shuffle:",
        ),
        Topic(
            "normal-equation",
            _FITTING,
            N_("Normal equation"),
            N_("When is descent the better tool?"),
            ":material/function:",
        ),
        Topic(
            "gradient-debugging",
            _FITTING,
            N_("Gradient debugging"),
            N_("Is your gradient right? If not, what was the slip?"),
            ":material/bug_report:",
        ),
    )
}
