"""Chromium, controlled through its DevTools protocol."""

import os
import shutil

from browser import Browser
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

CLIPBOARD = ["clipboardReadWrite", "clipboardSanitizedWrite"]
# The headless shell has no browser interface to start and draw. Not Debian's script on the PATH:
# the driver would end only that, and leave the browser running.
HEADLESS_SHELL = "/usr/lib/chromium/chromium-headless-shell"
# One renderer for every site and document spares each test a new process.
FLAGS = """--disable-gpu --disable-software-rasterizer --disable-quic --disable-dev-shm-usage
    --disable-background-networking --disable-site-isolation-trials --lang=en-US
    --disable-features=BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance""".split()


class Chromium(Browser):
    @staticmethod
    def start():
        options = webdriver.ChromeOptions()
        if os.path.exists(HEADLESS_SHELL):
            options.binary_location = HEADLESS_SHELL
        else:
            options.add_argument("--headless")  # For the whole browser, which the driver finds.
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def prepare(self):
        self.devtools("Network.clearBrowserCookies")
        self.devtools("Browser.grantPermissions", permissions=CLIPBOARD)
        self.devtools("Emulation.setFocusEmulationEnabled", enabled=True)
        self.devtools(
            "Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads)
        )

    def take_errors(self):
        log = self.driver.get_log("browser")
        return [entry["message"] for entry in log if entry["level"] == "SEVERE"]

    def block(self, *patterns):
        self.devtools("Network.setBlockedURLs", urls=patterns)
        self.devtools("Network.enable" if patterns else "Network.disable")

    def set_cookie(self, origin, name, value):
        self.devtools("Network.setCookie", name=name, value=value, url=origin)

    def set_width(self, width, height=800):
        self.devtools(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )

    def set_theme(self, theme):
        features = {"prefers-color-scheme": theme, "prefers-reduced-motion": "reduce"}
        self.devtools(
            "Emulation.setEmulatedMedia",
            features=[{"name": name, "value": value} for name, value in features.items()],
        )

    def set_time_zone(self, zone):
        self.devtools("Emulation.setTimezoneOverride", timezoneId=zone)

    def set_javascript(self, enabled):
        self.devtools("Emulation.setScriptExecutionDisabled", value=not enabled)
