"""The units that a configured build would compile, for Clang's tools to read."""

import json
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Unit:
    directory: str
    command: str
    file: str

    def arguments(self) -> list[str]:
        """The compiler and its arguments, without the object file."""
        arguments = shlex.split(self.command)
        output = arguments.index("-o")
        del arguments[output : output + 2]
        return arguments

    def inputs(self) -> list[Path]:
        """Every file that the compiler reads for this unit."""
        rule = subprocess.check_output([*self.arguments(), "-M"], cwd=self.directory, text=True)
        return [Path(self.directory, name) for name in shlex.split(rule.replace("\\\n", ""))[1:]]

    def standard_library_option(self) -> str:
        """Left to itself, Clang takes the standard library of the system's GCC."""
        compiler = self.arguments()[0]
        libgcc = subprocess.check_output([compiler, "-print-libgcc-file-name"], text=True)
        return f"--gcc-install-dir={Path(libgcc.strip()).resolve().parent}"


def units_of(build: Path) -> list[Unit]:
    """All but those that only embed files."""
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    return [
        Unit(entry["directory"], entry["command"], entry["file"])
        for entry in entries
        if build / "embedded" not in Path(entry["file"]).parents
    ]
