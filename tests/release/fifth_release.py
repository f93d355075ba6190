"""What the fifth release, commit 9d4afb9, stored. It uses nothing that came later.

Run as a script with that release importable, it records what `test_release.py` holds every later
one to. Record again only to add entries.
"""

import pickle
import warnings

from first_release import DATA, draw, record, signatures
from sklearn.naive_bayes import GaussianNB
from stand_in_models import Nearest
from third_release import tables

from pacfn import lab, testing

RECORD, PICKLES = DATA / "release-5.json", DATA / "release-5.pickle"


def things_to_store():
    given = tables(Nearest())
    return {
        "curves": [draw(lab.measure_curve(each, [9, 20], 30)) for each in given.values()],
        "kept": [draw(lab.run_trials(each, 9, 3)) for each in given.values()],
        "trials": [draw(lab.run_trial(each, 9)) for each in given.values()],
        "forecast": draw(lab.forecast(given["horizon"], fits=30)),
        "reports": [testing.check_learner(GaussianNB(), law) for law in ("any labels", "runs")],
    }


def stored():
    things = pickle.loads(PICKLES.read_bytes())
    shown = [*things["curves"], *things["kept"], *things["trials"], *things["reports"]]
    assert all(str(each) and repr(each) and each._repr_html_() for each in shown)
    ranges = [things["forecast"].error(500), things["forecast"].sample_size(0.3)]
    return {
        "curves": [curve.columns for curve in things["curves"]],
        "kept": [[list(each.errors), each.delta().failures] for each in things["kept"]],
        "splits": [[t.target.split.most, t.target.split.ever_scored] for t in things["trials"]],
        "ranges": [[each.value, each.low, each.high] for each in ranges],
        "reports": [
            [bool(found), *([each.verdict, each.report] for each in found.values())]
            for found in things["reports"]
        ],
    }


PARTS = (signatures, stored)

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    import fifth_release  # so that the pickles name its functions by this name

    PICKLES.write_bytes(pickle.dumps(fifth_release.things_to_store()))
    record(RECORD, PARTS)
