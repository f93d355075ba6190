"""What `check_learner` gives."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pacfn.lab.report.html import reports_table, shortened
from pacfn.testing.laws.table import LAWS


@dataclass(frozen=True)
class LawCheck:
    """The result of one law. It is true only if the law held."""

    name: str
    verdict: Literal["holds", "fails", "unknown"]
    report: str = ""
    """For a law that fails, a heading and then Python that shows it. Else any remark."""
    dataset: Sequence[tuple[object, object]] | None = None
    """The least one that was found to break the law."""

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


@dataclass(frozen=True, eq=False)
class LearnerCheck(Mapping[str, LawCheck]):
    """Each law's result, by its name. It is true only if every one of them held."""

    _results: Mapping[str, LawCheck]
    left_out: Mapping[str, str]
    """The laws that do not fit this learner, each with the reason."""

    def __getitem__(self, name: str) -> LawCheck:
        return self._results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def __bool__(self) -> bool:
        return all(self.values())

    def __str__(self) -> str:
        width, lines = max(map(len, self)), []
        for name, verdict, says, report in self._rows():
            lines += [f"{name:{width}}  {verdict:7}  {says}", textwrap.indent(report, " " * 4)]
        return "\n".join(filter(None, [*lines, *self._notes()]))

    def __repr__(self) -> str:
        """One line, with the first failure first, since pytest shows only the start of this."""
        if self:
            return f"<Every law holds: {', '.join(self)}>"
        first, *others = [each for each in self.values() if not each]
        more = f" Nor do these hold: {', '.join(each.name for each in others)}" if others else ""
        return f"<{shortened(first._in_a_line(), 600)}{more and '.'}{more}>"

    def _repr_html_(self) -> str:
        return reports_table(self._rows(), self._notes())

    def _rows(self) -> Iterator[tuple[str, str, str, str]]:
        seen: dict[str, str] = {}
        for name, each in self.items():
            first = seen.setdefault(each.report, name) if each.verdict == "fails" else name
            report = each.report if first == name else f"As for {first!r}."
            yield name, each.verdict.replace("fails", "FAILS"), LAWS[name].says, report

    def _notes(self) -> list[str]:
        reasons: dict[str, list[str]] = {}
        for name, why in self.left_out.items():
            reasons.setdefault(why, []).append(name)
        return [f"Left out, since {why}: {', '.join(names)}." for why, names in reasons.items()]
