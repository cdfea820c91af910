import pytest


def pytest_sessionfinish(session):
    """A skipped test fails the run. Those that do not apply are deselected, by their markers."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nNo test may skip.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
