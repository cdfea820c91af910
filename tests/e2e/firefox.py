"""Firefox, controlled through WebDriver BiDi and its own preferences."""

import itertools
import json
import os
import shutil
import socket
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from fnmatch import fnmatch
from threading import Thread
from urllib.parse import urlsplit

import websocket
from browser import Browser
from selenium import webdriver
from selenium.webdriver.firefox.service import Service

PREFERENCES = {
    # All but loopback goes to a proxy that refuses, and no name is looked up.
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "dom.events.testing.asyncClipboard": True,
    "intl.accept_languages": "en-US",
    "ui.prefersReducedMotion": 1,
    "browser.download.alwaysOpenPanel": False,
    # One process for every site spares each test a new one.
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
}
EVENTS = ["log.entryAdded", "network.responseStarted", "network.beforeRequestSent"]


class Bidi:
    """The session's two-way connection. Its own thread reads replies and events."""

    def __init__(self, url):
        self.socket = websocket.create_connection(url, suppress_origin=True, http_no_proxy=["*"])
        self.numbers = itertools.count()
        self.waiting = {}
        self.on_event = lambda method, event: None
        Thread(target=self.read, daemon=True).start()

    def close(self):
        self.socket.abort()

    def read(self):
        with suppress(websocket.WebSocketConnectionClosedException, OSError), closing(self.socket):
            while text := self.socket.recv():
                message = json.loads(text)
                if message["type"] == "event":
                    self.on_event(message["method"], message["params"])
                else:
                    self.waiting.pop(message["id"]).set_result(message)

    def send(self, method, **parameters):
        number = next(self.numbers)
        reply = self.waiting[number] = Future()
        self.socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        return reply

    def call(self, method, **parameters):
        reply = self.send(method, **parameters).result(timeout=60)
        assert reply["type"] == "success", reply
        return reply["result"]


class Firefox(Browser):
    @staticmethod
    @contextmanager
    def start():
        program = shutil.which("geckodriver")
        assert program, "geckodriver is not on the PATH; `./dev test deep firefox` provides it"
        service = Service(program, service_args=["--allow-system-access"], log_path=os.devnull)
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
        options.add_argument("--headless")
        options.set_capability("webSocketUrl", True)
        with socket.socket() as proxy:
            proxy.bind(("127.0.0.1", 0))  # It never listens.
            port = {"network.proxy.socks_port": proxy.getsockname()[1]}
            for name, value in (PREFERENCES | port).items():
                options.set_preference(name, value)
            with webdriver.Firefox(service=service, options=options) as driver:
                with closing(Bidi(driver.capabilities["webSocketUrl"])) as driver.bidi:
                    driver.bidi.call("session.subscribe", events=EVENTS)
                    yield driver

    def __init__(self, driver, downloads):
        super().__init__(driver, downloads)
        self.bidi = driver.bidi
        self.tab = driver.current_window_handle
        self.errors = []
        self.blocked = ()
        self.intercept = None

    def __exit__(self, *failure):
        self.block()
        super().__exit__(*failure)

    def on_event(self, method, event):
        if method == "log.entryAdded" and event["level"] == "error":
            self.errors.append(event["text"])
        elif method == "network.responseStarted" and event["response"]["status"] >= 400:
            self.errors.append(
                "{url} responded with a status of {status}".format(**event["response"])
            )
        elif method == "network.beforeRequestSent" and event["isBlocked"]:
            request = event["request"]
            fails = any(fnmatch(request["url"], pattern) for pattern in self.blocked)
            verdict = "network.failRequest" if fails else "network.continueRequest"
            self.bidi.send(verdict, request=request["request"])

    def privileged(self, source, *arguments):
        with self.driver.context(self.driver.CONTEXT_CHROME):
            self.driver.execute_script(source, *arguments)

    def prepare(self):
        self.bidi.on_event = self.on_event
        self.bidi.call("storage.deleteCookies")
        self.downloads.mkdir()
        allowed = {"type": "allowed", "destinationFolder": str(self.downloads)}
        self.bidi.call("browser.setDownloadBehavior", downloadBehavior=allowed)

    def take_errors(self):
        # Its reply follows the events that the page has already sent.
        self.bidi.call(
            "script.evaluate", expression="0", target={"context": self.tab}, awaitPromise=False
        )
        errors, self.errors = self.errors, []
        return errors

    def block(self, *patterns):
        self.blocked = patterns
        if self.intercept:
            self.bidi.call("network.removeIntercept", **self.intercept)
        self.intercept = patterns and self.bidi.call(
            "network.addIntercept", phases=["beforeRequestSent"]
        )

    def set_cookie(self, origin, name, value):
        value = {"type": "string", "value": value}
        cookie = {"name": name, "value": value, "domain": urlsplit(origin).hostname}
        self.bidi.call("storage.setCookie", cookie=cookie)

    def set_width(self, width, height=800):
        viewport = {"width": width, "height": height}
        self.bidi.call("browsingContext.setViewport", context=self.tab, viewport=viewport)

    def set_theme(self, theme):
        setting = "layout.css.prefers-color-scheme.content-override"
        self.privileged("Services.prefs.setIntPref(...arguments)", setting, int(theme == "light"))
        query = f"return matchMedia('(prefers-color-scheme: {theme})').matches"
        self.wait(lambda: self.script(query), f"the {theme} theme")

    def set_time_zone(self, zone):
        self.bidi.call("emulation.setTimezoneOverride", timezone=zone, contexts=[self.tab])

    def set_javascript(self, enabled):
        self.privileged("Services.prefs.setBoolPref('javascript.enabled', arguments[0])", enabled)
