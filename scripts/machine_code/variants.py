"""The kernels that the library would compile for a chip, from scripts/list_kernels.c."""

import re
from dataclasses import dataclass
from pathlib import Path

from .programs import Failure, located, run

# By the prefix of a routine. The others have no peak of their own.
_INPUT_TYPES = {
    "h": "f16",
    "f16acc": "f16",
    "bf16": "bf16",
    "s": "f32",
    "tf32": "tf32",
    "d": "f64",
    "i8": "i8",
}


@dataclass(frozen=True)
class Variant:
    source: Path  # it has one kernel, of the same name
    options: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.source.stem

    @property
    def defines(self) -> dict[str, int]:
        found = (re.fullmatch(r"-D(\w+)=(-?\d+)", option) for option in self.options)
        return {match[1]: int(match[2]) for match in found if match}


@dataclass(frozen=True)
class Plan:
    """What the library makes of a GEMM."""

    problem: str
    parameters: str  # with the solver's name first
    variant: Variant  # that of the products

    @property
    def solver(self) -> str:
        return self.parameters.split()[0]

    @property
    def prefix(self) -> str:
        return self.problem.lower().partition("gemm")[0].strip()

    @property
    def input_type(self) -> str | None:
        return _INPUT_TYPES.get(self.prefix)


@dataclass(frozen=True)
class Library:
    """Hone on one absent GPU, with no user's tuning."""

    vendor: str
    architecture: str
    folder: Path  # for the sources

    def _list(self, *mode: str, stdin: str = "") -> list[str]:
        folder = str(self.folder)
        unaffected = {"XDG_DATA_HOME": folder, "XDG_CACHE_HOME": folder, "HONE_DISABLE": ""}
        command = (located("LIST_KERNELS"), self.vendor, self.architecture, folder, *mode)
        return run(*command, stdin=stdin, environment=unaffected).stdout.splitlines()

    def _variant(self, line: str) -> Variant:
        name, *options = line.split()
        return Variant(self.folder / f"{name}.cl", tuple(options))

    def default_variants(self) -> list[Variant]:
        """Those of every family's probes, and of LAPACK's other routines."""
        return [self._variant(line) for line in self._list()]

    def parameter_sets(self) -> list[tuple[str, str]]:
        """Each shipped set for GEMM, after the prefix of a precision in which it runs."""
        parts = (line.partition(" ") for line in sorted(set(self._list("sets"))))
        return [(prefix, parameters) for prefix, _, parameters in parts]

    def plans(self, requests: list[tuple[str, str | None]]) -> list[Plan]:
        """Takes problems, each with a pin or None."""
        lines = [f"{problem}:{pin}" if pin else problem for problem, pin in requests]
        plans: list[Plan] = []
        variants: list[Variant] = []
        for line in self._list("plan", stdin="".join(" ".join(x.split()) + "\n" for x in lines)):
            if line[0] == "!":
                raise Failure(f'"{lines[len(plans)]}" on {self.architecture}: {line[2:]}')
            if line[0] != "=":
                variants.append(self._variant(line))
                continue
            main = [variant for variant in variants if variant.name.startswith("gemm_")][-1]
            plans.append(Plan(requests[len(plans)][0], line[2:], main))
            variants = []
        return plans
