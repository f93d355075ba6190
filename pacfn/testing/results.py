"""What `check_learner` gives."""

import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pacfn.lab.report.html import reports_table, shortened
from pacfn.testing.laws.table import LAWS

_LONGEST = 1000  # letters in a printed line of a report


@dataclass(frozen=True)
class LawCheck:
    """The result of one law. It is true only if the law held."""

    name: str
    verdict: Literal["holds", "fails", "unknown"]
    report: str = ""
    """For a law that fails, a heading and then Python that shows it. Else any remark."""
    dataset: Sequence[tuple[object, object]] | None = None
    """The smallest one that was found to break the law."""
    owed: bool = True
    """Whether this law counts towards the verdict: every model owes it, or it was named."""
    reference_holds: bool = field(default=False, kw_only=True)
    """Whether it is a trait that the subject lacks, and that the model given as `like=` has."""

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def __str__(self) -> str:
        return f"{self.name}: {self.verdict}\n{self.report}".strip()

    def __repr__(self) -> str:
        return f"<{self._in_a_line()}>"

    def _in_a_line(self) -> str:
        lines = self.report.splitlines()
        facts = [line for line in lines[1:] if not line.startswith("#")]
        return f"{self.name!r} {self.verdict}. {' '.join(lines[:1])} {'; '.join(facts)}".strip()

    def _cells(self) -> tuple[str, str, str, str]:
        """Its name, verdict and statement, and what is shown under them."""
        says = LAWS[self.name].says
        if self.owed:
            lines = [shortened(line, _LONGEST) for line in self.report.splitlines()]
            return self.name, self.verdict.replace("fails", "FAILS"), says, "\n".join(lines)
        answer = {"holds": "has", "fails": "lacks", "unknown": "unknown"}[self.verdict]
        return self.name, answer, says + " (the reference has this)" * self.reference_holds, ""


def as_row(check: LawCheck, width: int) -> str:
    name, verdict, says, report = check._cells()
    return f"{name:{width}}  {verdict:7}  {says}\n{textwrap.indent(report, ' ' * 4)}".rstrip()


NOT_TRIED = "It was not tried, since the model does not run."
TRAITS_HEADING = "Traits, which a sound model may lack. Name one to see a dataset that shows why:"


@dataclass(frozen=True, eq=False)
class LearnerCheck(Mapping[str, LawCheck]):
    """Each law's result, by its name. Print it to read the report.

    If laws were named, it is true when every one of them held. Otherwise it is true when the model
    ran, and broke none of the laws that every model owes.
    """

    _results: Mapping[str, LawCheck]
    left_out: Mapping[str, str]
    """The laws that do not fit this learner, each with the reason."""
    _named: bool = True

    def __getitem__(self, name: str) -> LawCheck:
        return self._results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def __bool__(self) -> bool:
        passes = not self._faults()
        # pytest shows one short line of an object that is asserted, but all that is printed.
        if not passes and "@pytest_ar" in sys._getframe(1).f_globals:
            print(self)
        return passes

    def __str__(self) -> str:
        width, checks = max(map(len, self)), self._shown()
        owed = [as_row(each, width) for each in checks if each.owed]
        traits = [as_row(each, width) for each in checks if not each.owed]
        parts = [[self._sentence()], owed, traits and [TRAITS_HEADING, *traits], self._notes()]
        return "\n\n".join("\n".join(part) for part in parts if part)

    def __repr__(self) -> str:
        """One line, with the first fault first, since pytest shows only the start of this."""
        if not (faults := self._faults()):
            return f"<{self._sentence()}>"
        first, *others = faults
        more = f". Nor do these hold: {', '.join(each.name for each in others)}" if others else ""
        return f"<{shortened(first._in_a_line(), 600)}{more}>"

    def _repr_html_(self) -> str:
        rows = [each._cells() for each in self._shown()]
        return reports_table(rows, self._notes(), self._sentence())

    def _faults(self) -> list[LawCheck]:
        return [each for each in self.values() if is_a_fault(each, self._named)]

    def _shown(self) -> list[LawCheck]:
        """The faults, the other laws that count, and then the traits."""
        tried = [each for each in self.values() if each.report != NOT_TRIED]
        return sorted(tried, key=lambda each: (not each.owed, not is_a_fault(each, self._named)))

    def _sentence(self) -> str:
        kind = "that were named" if self._named else "that every model owes"
        names = {
            verdict: " and ".join(repr(each.name) for each in checks if each.verdict == verdict)
            for verdict, checks in (("fails", self._faults()), ("unknown", self._faults()))
        }
        if names["fails"]:
            return f"The model fails: of the laws {kind}, it breaks {names['fails']}."
        if names["unknown"]:
            return f"The model does not pass, since {names['unknown']} could not be judged."
        return f"The model passes: it breaks none of the laws {kind}."

    def _notes(self) -> list[str]:
        reasons: dict[str, list[str]] = {}
        for name, why in self.left_out.items():
            reasons.setdefault(why, []).append(name)
        notes = [f"Left out, since {why}: {', '.join(names)}." for why, names in reasons.items()]
        if lacks := ", ".join(name for name, each in self.items() if each.reference_holds):
            notes.insert(0, f"The reference has these traits, and this model lacks them: {lacks}.")
        stopped = len(self._shown()) < len(self)
        return (
            ["The other laws were not tried, since the model does not run."] if stopped else notes
        )


def is_a_fault(check: LawCheck, named: bool) -> bool:
    """Whether this result alone makes the verdict false."""
    must_hold = named or check.name == "runs"
    return check.owed and (check.verdict != "holds" if must_hold else check.verdict == "fails")
