"""Measures how well bots are told from people, on public samples. See docs/statistics.md."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import yaml  # type: ignore[import]

SOURCES = Path(__file__).resolve().parent.parent / "src"

# The first words of uap-core's names for them.
BROWSERS = (
    *("Chrome", "Chromium", "Firefox", "Safari", "Mobile Safari", "Edge", "Opera", "IE"),
    *("Samsung Internet", "Yandex Browser", "UC Browser", "QQ Browser", "Vivaldi", "Brave"),
)

CLASSIFIER = """
#include <iostream>
#include <string>
#include "domain/visit/record/agent.cpp"
int main() {
  for (std::string line; std::getline(std::cin, line);)
    std::cout << tinyhop::visit::classify_agent(line).is_bot;
}
"""


def uap_cases(path: Path) -> list[tuple[str, str]]:
    cases = yaml.load(path.read_text(), yaml.CSafeLoader)["test_cases"]
    return [(case["family"], case["user_agent_string"]) for case in cases]


def samples(modules: Path, uap: Path) -> list[tuple[str, bool, set[str]]]:
    """The name of each, whether it is of bots, and its distinct agents."""
    crawlers = json.loads((modules / "crawler-user-agents/crawler-user-agents.json").read_text())
    traffic = json.loads((modules / "user-agents/dist/user-agents.json").read_text())
    devices = uap_cases(uap / "test_device.yaml")
    browsers = uap_cases(uap / "test_ua.yaml")
    return [
        ("crawler-user-agents", True, {agent for kind in crawlers for agent in kind["instances"]}),
        ("uap-core, spiders", True, {agent for name, agent in devices if name == "Spider"}),
        ("user-agents", False, {visitor["userAgent"] for visitor in traffic}),
        ("uap-core, browsers", False, {a for name, a in browsers if name.startswith(BROWSERS)}),
        ("uap-core, devices", False, {agent for name, agent in devices if name != "Spider"}),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("node_modules", type=Path)
    parser.add_argument("--uap-tests", type=Path, default="/usr/share/uap-core/tests")
    parser.add_argument("--misses", action="store_true", help="list the agents that are misjudged")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/classify"
        build = ["g++", "-std=c++23", f"-I{SOURCES}", "-o", program, "-xc++", "-"]
        subprocess.run(build, input=CLASSIFIER, text=True, check=True)
        for name, are_bots, distinct in samples(options.node_modules, options.uap_tests):
            agents = sorted(distinct)
            lines = "".join(agent.replace("\n", " ") + "\n" for agent in agents)
            verdicts = subprocess.check_output([program], input=lines, text=True)
            misses = [a for a, bot in zip(agents, verdicts, strict=True) if int(bot) != are_bots]
            right = len(agents) - len(misses)
            print(f"{name}: {right} of {len(agents)} right ({right / len(agents):.1%})")
            for agent in misses if options.misses else []:
                print("   ", agent)


if __name__ == "__main__":
    main()
