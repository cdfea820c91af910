"""Drives a browser as a person would: by the words on labels and buttons."""

from abc import ABC, abstractmethod
from pathlib import Path

from harness import eventually
from selenium.common.exceptions import (
    ElementClickInterceptedException,
    StaleElementReferenceException,
)
from selenium.webdriver import ActionChains, Keys

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
# A question costs three processes some CPU, which they then lack for what is being waited for.
POLL_SECONDS = 0.05

# The rules of axe-core whose outcome the width or the theme can change. The rest run only once.
RULES_OF_LOOKS = """color-contrast link-in-text-block scrollable-region-focusable button-name
    link-name""".split()
AUDIT = """
const runOnly = arguments[0] ?? undefined;
return axe.run({runOnly, resultTypes: ["violations"], preload: false}).then(({violations}) =>
  violations
    .filter(({impact}) => ["serious", "critical"].includes(impact))
    .flatMap(({id, nodes}) => nodes.map((node) => `${id}: ${node.html}: ${node.failureSummary}`)));
"""

# The visible matches of a selector, optionally by name. An open dialog hides the page behind it.
FIND = """
const [selector, name, within] = arguments;
const root = within ?? [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
const nameOf = (e) => e.ariaLabel ?? (e.labels?.[0] ?? e).textContent.replace(/\\s+/g, " ").trim();
return [...root.querySelectorAll(selector)].filter(
  (e) => e.checkVisibility() && (name === null || nameOf(e) === name));
"""

MIDDLE = """
const [control] = arguments;
control.scrollIntoView({block: "nearest"});
addEventListener("click", (event) => (window.firstClick = event), {capture: true, once: true});
const {x, y, width, height} = control.getBoundingClientRect();
return {clientX: x + width / 2, clientY: y + height / 2};
"""
# A mouse counts its clicks in `detail`. Some phones give every tap a count of 1.
SECOND_CLICK = """
const [place, touch] = arguments;
const target = document.elementFromPoint(place.clientX, place.clientY);
const shared = {...place, bubbles: true, cancelable: true, pointerType: touch ? "touch" : "mouse"};
target.dispatchEvent(new PointerEvent("pointerdown", shared));
const click = new PointerEvent("click", {...shared, detail: touch ? 1 : 2});
Object.defineProperty(click, "timeStamp", {value: firstClick.timeStamp + 200});
target.dispatchEvent(click);
"""


class Browser(ABC):
    """A visitor with no cookies. Leaving the `with` block fails if the console has an error.

    Every 4xx and 5xx response counts as one, so a test names those it provokes with
    `expect_status`. The abstract methods are those that WebDriver has no command for."""

    def __init__(self, driver, downloads):
        self.driver = driver
        self.downloads = downloads
        self.expected = set()

    def __enter__(self):
        self.prepare()
        self.set_width(1280)
        self.set_theme("light")
        self.set_time_zone("UTC")
        self.set_javascript(True)
        self.block()
        return self

    def __exit__(self, *failure):
        errors = self.take_errors()
        self.driver.get("about:blank")
        self.take_errors()
        unexpected = [e for e in errors if not any(text in e for text in self.expected)]
        assert not unexpected, unexpected

    @abstractmethod
    def prepare(self):
        """Forgets all cookies, and allows the clipboard and downloads."""

    @abstractmethod
    def take_errors(self):
        """The messages of the errors since the last call."""

    @abstractmethod
    def block(self, *patterns):
        """Fails the requests whose URL matches one of these, until the next call."""

    @abstractmethod
    def set_cookie(self, origin, name, value):
        """Before any page of that origin is open."""

    @abstractmethod
    def set_width(self, width, height=800):
        """Of the viewport, in CSS pixels."""

    @abstractmethod
    def set_theme(self, theme):
        """The system's, "light" or "dark". Motion is reduced too."""

    @abstractmethod
    def set_time_zone(self, zone):
        """By its IANA name."""

    @abstractmethod
    def set_javascript(self, enabled):
        """For pages opened from now on. The test's own scripts still run."""

    def expect_status(self, *statuses):
        self.expected |= {f"responded with a status of {status}" for status in statuses}

    def open(self, url):
        self.driver.get(url)

    @property
    def url(self):
        return self.driver.current_url

    @property
    def focused(self):
        return self.driver.switch_to.active_element

    def script(self, source, *arguments):
        """Runs a function body, and awaits what it returns."""
        return self.driver.execute_script(source, *arguments)

    def all(self, selector, name=None, within=None):
        return self.script(FIND, selector, name, within)

    def texts(self, selector):
        source = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.script(source, selector)

    def wait(self, condition, wish="a condition"):
        """Like `eventually`, but survives redrawing, and shows the page if it fails."""

        def attempt():
            try:
                return condition()
            except (ElementClickInterceptedException, StaleElementReferenceException):
                return None

        try:
            return eventually(attempt, pause=POLL_SECONDS)
        except AssertionError:
            raise AssertionError(f"waited for {wish} at {self.url}:\n{self.text}") from None

    @property
    def text(self):
        """Empty between two pages."""
        return self.script("return document.body?.innerText") or ""

    def find(self, selector, name=None, within=None):
        return self.wait(lambda: self.all(selector, name, within), f"{selector} {name!r}")[0]

    def see(self, text):
        self.wait(lambda: text in self.text, repr(text))

    def field(self, label):
        return self.find("input, select, textarea", label)

    def fill(self, label, text):
        self.retype(self.field(label), text)

    @staticmethod
    def retype(field, text):
        """Replaces a field's text by typing."""
        field.send_keys(Keys.CONTROL, "a")  # Firefox holds the key until the end of the call.
        field.send_keys(text or Keys.DELETE)

    def choose(self, label, option):
        path = f".//option[.='{option}']"
        [found] = self.wait(lambda: self.find("select", label).find_elements("xpath", path), option)
        found.click()

    def click(self, name, within=None):
        controls = "a, button:enabled, summary, input[type=checkbox]"
        self.wait(lambda: self.find(controls, name, within).click() or True, f"{name} to be free")

    def double_click(self, control, between=lambda: True, touch=False):
        """Clicks, waits for a condition, and clicks whatever has come to lie at the same place.

        WebDriver's own double click is over before a page can change, so the second is scripted."""
        place = self.script(MIDDLE, control)
        control.click()
        self.wait(between, "the first click to take effect")
        self.script(SECOND_CLICK, place, touch)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def clipboard(self):
        return self.script("return navigator.clipboard.readText()")

    def downloaded(self, name):
        file = self.downloads / name
        return self.wait(lambda: file.exists() and file.read_bytes(), f"the file {name}")

    def scrolls_sideways(self):
        return self.script(
            """return [document.documentElement, ...document.querySelectorAll("dialog[open]")]
                 .some((e) => e.scrollWidth > e.clientWidth || e.offsetWidth > innerWidth)"""
        )

    def accessibility_findings(self, rules=None):
        """What axe-core rates serious or critical on the page as it stands."""
        if not self.script("return 'axe' in window"):
            self.script(AXE.read_text())
        return self.script(AUDIT, rules)

    def check_looks(self):
        """Narrow and dark, then wide and light."""
        for width, theme, rules in (390, "dark", RULES_OF_LOOKS), (1280, "light", None):
            self.set_width(width)
            self.set_theme(theme)
            assert not self.scrolls_sideways(), f"at {width} px"
            findings = self.accessibility_findings(rules)
            assert not findings, findings
