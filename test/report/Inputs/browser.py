"""Drives headless Chromium over its DevTools pipe, with real mouse and key events."""

import base64
import contextlib
import fcntl
import json
import os
import subprocess
import tempfile
from pathlib import Path

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe"]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36, "ArrowLeft": 37,
             "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}


class Page:
    def __init__(self, process):
        self.process, self.pending, self.events, self.session = process, b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Network", "Log":
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1400, 800)

    def receive(self):
        while b"\0" not in self.pending:
            chunk = self.process.stdout.read1()
            assert chunk, "Chromium has exited"
            self.pending += chunk
        message, self.pending = self.pending.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (message := self.receive()):
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path):
        self.visit(Path(path).resolve().as_uri())

    def visit(self, url):
        """Loads it anew, as another tab would, even if only the part after # differs."""
        self.assert_quiet()
        for each in "about:blank", url:
            self.events.clear()
            self.call("Page.navigate", url=each)
            self.wait_for_load()

    def go(self, steps):
        """Back with -1, Forward with 1."""
        history = self.call("Page.getNavigationHistory")
        entry = history["entries"][history["currentIndex"] + steps]
        self.events.clear()
        self.call("Page.navigateToHistoryEntry", entryId=entry["id"])
        while not self.seen("Page.frameStoppedLoading"):
            self.events.append(self.receive())

    def wait_for_load(self):
        while not self.seen("Page.loadEventFired"):
            self.events.append(self.receive())

    def eval(self, expression):
        result = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def settle(self):
        """Rows that have scrolled into view are laid out only in the frames that follow."""
        self.eval("""(async () => {
            for (let frame = 0; frame < 3; ++frame)
                await new Promise(done => { requestAnimationFrame(done); setTimeout(done, 3000); });
        })()""")

    def texts(self, selector):
        """Of the matching elements that are displayed, with runs of spaces as one."""
        self.settle()
        found = self.eval(f"[...document.querySelectorAll({json.dumps(selector)})]"
                          ".filter(node => node.checkVisibility()).map(node => node.innerText)")
        return [" ".join(text.split()) for text in found]

    def click(self, selector, containing=""):
        self.settle()
        x, y = self.eval(f"""(() => {{
            const node = [...document.querySelectorAll({json.dumps(selector)})]
                .find(node => node.textContent.includes({json.dumps(containing)}));
            node.scrollIntoView({{block: "nearest"}});
            const box = node.getBoundingClientRect();
            return [box.left + 4, box.top + box.height / 2];
        }})()""")
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, *keys):
        for key in keys:
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0))

    def command(self, key, name):
        """Ctrl and a key, with the editing command that the system would bind to it."""
        for kind in "rawKeyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key, modifiers=2,
                      commands=[name] * (kind != "keyUp"))

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme):
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def assert_quiet(self):
        """No script has failed, and the page has asked for nothing but itself."""
        for method in "Runtime.exceptionThrown", "Log.entryAdded":
            assert not self.seen(method), self.seen(method)
        assert len(self.seen("Network.requestWillBeSent")) <= 1


def standard_streams_as_pipe():
    """Chromium wants its commands on descriptor 3 and answers on 4."""
    ends = [fcntl.fcntl(stream, fcntl.F_DUPFD_CLOEXEC, 5) for stream in (0, 1)]
    for end, wanted in zip(ends, (3, 4)):
        os.dup2(end, wanted)
    os.dup2(2, 1)


@contextlib.contextmanager
def browser():
    # Chromium refuses to run its sandbox as root.
    flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile, subprocess.Popen(
            ["chromium", *flags, f"--user-data-dir={profile}"], stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, close_fds=False,
            preexec_fn=standard_streams_as_pipe) as process:
        try:
            yield Page(process)
        finally:
            process.terminate()


def run_tests(*modules):
    """Calls each function `test_*` of the modules with a page. One browser serves them all."""
    with browser() as page:
        for module in modules:
            for name, test in vars(module).items():
                if name.startswith("test_"):
                    print(name, flush=True)
                    test(page)
                    page.assert_quiet()
