"""Several laws on one subject. They run in another process, which is watched for hangs."""

import inspect
import os
import random
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
from hypothesis import Phase

from pacfn._base import checks
from pacfn._base.quiet import quietly
from pacfn.columns import pack
from pacfn.columns.labels import labels_in
from pacfn.columns.lists import unzip, zipped
from pacfn.testing.inputs.hypothesis_internals import forget_seeds, read_constants
from pacfn.testing.inputs.source import Case, Examples, Source
from pacfn.testing.inputs.space import Space
from pacfn.testing.search.bench import Limits, Trying
from pacfn.testing.search.law import Law
from pacfn.testing.search.processes import Ended, Link, isolated
from pacfn.testing.search.reports import Flaw, report
from pacfn.testing.search.stages import Outcome, Search
from pacfn.testing.search.subjects import Subject

# A dataset that never ends is made smaller under these shares of the time limit. On a busy machine
# a sound fit may miss the first, and the next is then tried.
_SHARES = (0.04, 0.2, 1)
_MOST_SAVED = 30  # failures of one law and one name of a learner


class Task(NamedTuple):
    law: Law[Any]
    """One that can judge the subject."""
    source: Source


class _Done(NamedTuple):
    name: str
    outcome: Outcome


class Stopped(Outcome):
    """The outcome of a law during which the subject hung, or ended its process."""


@dataclass(frozen=True)
class Session:
    subject: Subject
    tasks: Mapping[str, Task]
    limits: Limits
    given: Sequence[Examples]

    def run(
        self, on_outcome: Callable[[str, Outcome], object], last: Callable[[str, Outcome], bool]
    ) -> None:
        """Search for a failure of each law in turn, up to one whose outcome is the `last`."""
        waiting, latest = list(self.tasks), [Trying(0, pack([]))]
        database = None if self.limits.settings.derandomize else self.limits.settings.database
        replays = database is not None and Phase.reuse in self.limits.settings.phases
        saved = {
            n: [*database.fetch(self._key(n))] if database and replays else [] for n in waiting
        }

        def hear(message: Trying | _Done) -> None:
            if isinstance(message, Trying):
                latest[0] = message
                return
            if database and (new := message.outcome.to_save):
                key = self._key(message.name)
                for old in sorted(set(database.fetch(key)) - {new})[_MOST_SAVED - 1 :]:
                    database.delete(key, old)
                database.save(key, new)
            waiting.remove(message.name)
            on_outcome(*message)

        try:
            if self.limits.timeout is None:
                with _global_generators_kept():
                    self._in_turn(saved, last, Link(hear))
            else:
                if not isinstance(self.subject.home, Space):
                    read_constants()
                isolated(partial(self._in_turn, saved, last), Link(hear))
        except Ended as ended:
            on_outcome(waiting[0], self._stopped(waiting[0], ended, latest[0]))

    def _in_turn(
        self, saved: Mapping[str, list[bytes]], last: Callable[[str, Outcome], bool], link: Link
    ) -> None:
        if link.nested:
            forget_seeds()
        # Models warn of datasets as odd as those of `check_learner`.
        with _on_one_core(link.nested), quietly() if self.limits.strict else nullcontext():
            for name, (law, source) in self.tasks.items():
                search = Search(law, self.subject, source, self.limits, link)
                link.tell(_Done(name, outcome := search.run(self.given, saved[name])))
                if last(name, outcome):
                    break

    def _key(self, name: str) -> bytes:
        """Hypothesis keys failures by the test function, which every check shares.

        Here each law and name of a learner has a key. A namesake's failure is just one more case.
        """
        learner = self.subject.learner
        inner = inspect.unwrap(learner) if callable(learner) else learner
        for part in ("factory", "func"):  # a model, or the function of a partial
            inner = getattr(inner, part, inner)
        named = inner if hasattr(inner, "__qualname__") else type(inner)
        return f"pacfn {name} {named.__module__} {getattr(named, '__qualname__', '')}".encode()

    def _stopped(self, name: str, ended: Ended, trying: Trying) -> Outcome:
        if ended.code is None:
            heading = f"The learner or its hypothesis did not end within {self.limits.timeout:g} s."
            advice = "timeout= sets this limit. With timeout=None the check runs in your process."
            flaw = Flaw(heading, {}, (advice,))
        else:
            how = signal.Signals(-ended.code).name if ended.code < 0 else f"status {ended.code}"
            flaw = Flaw(f"The learner or its hypothesis ended its whole process, with {how}.", {})
        if isinstance(trying.examples, str):
            return Stopped(flaw, report(flaw, []).replace("[]", trying.examples, 1))
        law, examples = self.tasks[name].law, trying.examples
        if law.recipe and Phase.shrink in self.limits.settings.phases:
            examples = isolated(partial(self._least_to_end, name, ended.code, trying), Link(id))
        (outcome := Stopped()).blame(flaw, examples)
        return outcome

    def _least_to_end(self, name: str, code: int | None, trying: Trying, link: Link) -> Examples:
        law, source = self.tasks[name]

        def ends_so(timeout: float | None, case: Case) -> bool:
            def work(own: Link) -> bool:
                limits = self.limits._replace(timeout=timeout)
                return Search(law, self.subject, source, limits, own).any_fails([case])

            try:
                isolated(work, replace(link, tell=id))
            except Ended as again:
                return again.code == code
            return False

        timeout, examples = self.limits.timeout, cast("Examples", trying.examples)
        around = next(source.around(examples), Case(0, None, examples, list))
        case = replace(around, seed=trying.seed)
        for share in _SHARES:
            least = source.thinned(case, partial(ends_so, timeout and timeout * share))
            if least is case or ends_so(timeout, least):
                return least.examples
        return examples


@contextmanager
def _global_generators_kept() -> Iterator[None]:
    states = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


@contextmanager
def _on_one_core(wanted: bool) -> Iterator[None]:
    """On tiny datasets, a library's workers and threads only cost time."""
    with ExitStack() as stack:
        if wanted and "joblib" in sys.modules:
            stack.enter_context(sys.modules["joblib"].parallel_config(backend="sequential"))
        if wanted and "threadpoolctl" in sys.modules and os.environ.get("OMP_NUM_THREADS") != "1":
            sys.modules["threadpoolctl"].threadpool_limits(1)
        yield


def datasets_in(examples: Iterable[Sequence[tuple[object, object]]]) -> list[Examples]:
    """The argument `examples=`, checked."""
    found: list[Examples] = []
    for dataset in checks.listed(examples):
        if not isinstance(dataset, Sequence) or not all(
            isinstance(each, tuple | list) and len(each) == 2 for each in dataset
        ):
            raise TypeError(
                "examples must be a list of datasets, each a list of (point, label) pairs, as in "
                f"examples=[[(0.5, True)]], but one of them is {checks.brief(dataset)}"
            )
        points, labels = unzip([(x, y) for x, y in dataset])
        found.append(zipped(points, labels_in(labels)))
    return found
