"""Drives headless Chromium through its DevTools pipe, and keeps what a page complains of."""

import base64
import json
import os
import select
import shlex
import shutil
import subprocess
from pathlib import Path

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = shlex.split(
    "--headless --remote-debugging-pipe --no-sandbox --no-first-run --disable-dev-shm-usage "
    "--disable-background-networking --disable-component-update --disable-extensions "
    "--host-resolver-rules='MAP * ~NOTFOUND' --hide-scrollbars "
    "--use-angle=swiftshader --enable-unsafe-swiftshader --disable-gpu-compositing "
    "--disable-gpu-rasterization"
)
PATIENCE = 60  # [s]

TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Browser:
    """One tab. `complaints` has its errors and warnings, and `requests` what it asked for."""

    def __init__(self, folder):
        # Chromium reads descriptor 3 and writes 4.
        redirection = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh"]
        self.process = subprocess.Popen(
            [*redirection, CHROMIUM, *FLAGS, f"--user-data-dir={folder}", "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.count, self.unread, self.session = 0, b"", {}
        self.events, self.complaints, self.requests = [], [], []
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")

    def close(self):
        self.process.stdin.close()
        try:
            self.process.wait(10)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def _receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "Chromium hangs"
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        method, details = message.get("method"), message.get("params")
        self.events.append(method)
        if method == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])
        elif method in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled"):
            self.complaints.append(details)
        elif method == "Log.entryAdded" and "GPU stall" not in details["entry"]["text"]:
            self.complaints.append(details["entry"])  # the stall comes from our reading pixels
        return message

    def send(self, method, **details):
        self.count += 1
        request = {"id": self.count, "method": method, "params": details, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self._receive()).get("id") != self.count:
            pass
        assert "error" not in message, message
        return message["result"]

    def open(self, path, width=640, height=520, dark=False, density=1):
        """Shows a file. Replays start paused, as for a reader who wants little motion."""
        size = {"width": width, "height": height, "deviceScaleFactor": density}
        self.send("Emulation.setDeviceMetricsOverride", mobile=False, **size)
        features = [
            {"name": "prefers-color-scheme", "value": "dark" if dark else "light"},
            {"name": "prefers-reduced-motion", "value": "reduce"},
        ]
        self.send("Emulation.setEmulatedMedia", features=features)
        self.events, self.complaints, self.requests = [], [], []
        self.send("Page.navigate", url=Path(path).resolve().as_uri())
        while "Page.loadEventFired" not in self.events:
            self._receive()
        self.settle()

    def run(self, script):
        reply = self.send(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def settle(self):
        self.run(f"{TWO_FRAMES}.then(() => {TWO_FRAMES})")

    def each(self, selector, expression="e.textContent"):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.run(f"{found}.map((e) => {expression})")

    def press(self, label):
        """Clicks the first button with this label."""
        label = json.dumps(label)
        wanted = f"(e) => e.textContent === {label} || e.ariaLabel === {label}"
        self.run(f"[...document.querySelectorAll('button')].find({wanted}).click()")
        self.settle()

    def enter(self, label, value):
        """Sets the first slider or selector with this label."""
        self.run(f"""{{
            const e = document.querySelector('[aria-label="{label}"]');
            e.value = {json.dumps(value)};
            for (const kind of ["input", "change"]) e.dispatchEvent(new Event(kind));
        }}""")
        self.settle()

    def drag(self, selector, start, end, modifiers=0):
        """From one place in an element to another, each as shares of its width and height."""
        left, top, width, height = self.run(f"""{{
            const e = document.querySelector({json.dumps(selector)});
            e.scrollIntoView({{block: "nearest"}});
            const box = e.getBoundingClientRect();
            [box.left, box.top, box.width, box.height];
        }}""")
        self.settle()
        for kind, (x, y) in (("Pressed", start), ("Moved", end), ("Released", end)):
            place = {"x": left + x * width, "y": top + y * height, "modifiers": modifiers}
            mouse = {"type": f"mouse{kind}", "button": "left", "buttons": 1, "clickCount": 1}
            self.send("Input.dispatchMouseEvent", **mouse, **place)
        self.settle()

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))
