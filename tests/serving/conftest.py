"""The app in this process, with the two models that need no training, and a browser to use it."""

import os
import shutil
import socket
from contextlib import ExitStack, contextmanager
from threading import Thread

import pytest
import uvicorn
from fastapi.testclient import TestClient

import faultlens
from faultlens.analysis.analyzer import Analyzer
from faultlens.analysis.stages import Stamp
from faultlens.serving.guard import digest
from faultlens.serving.ledger import Entries, Ledger
from faultlens.serving.meter import Meter
from faultlens.serving.routes import make_api
from faultlens.store.folder import home

# Chromium calls on no service of its own, and can look up no name.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class InProcess:
    def __init__(self, models):
        self._models = {model.card.task: model for model in models}
        self.tasks = tuple(self._models)
        self.meter = Meter()

    async def analyze(self, documents, only=None):
        models = [self._models[task] for task in ([only] if only else self.tasks)]
        return list(Analyzer(models).stream(documents))

    async def stamps(self):
        return {task: Stamp.of(model) for task, model in self._models.items()}

    async def metrics(self):
        ledger = Ledger()
        await ledger.add(self.meter.take() or Entries())
        return await ledger.exposition()


@pytest.fixture(scope="session")
def pipeline(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAULTLENS_HOME", str(tmp_path_factory.mktemp("rules")))
        for preset in ("glossary", "keywords"):
            faultlens.train(preset)
        return InProcess(faultlens.load().models)


@pytest.fixture
def http(pipeline):
    api = make_api(pipeline, None, home())
    return TestClient(api, base_url="http://localhost", client=("127.0.0.1", 1))


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop in this thread, so it must not outlast its module."""
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, filter(None, names))), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@contextmanager
def listening(api):
    server = uvicorn.Server(uvicorn.Config(api, log_level="warning", loop="asyncio", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def visit(browser, pipeline):
    """Opens the page. A script error, a breach of the CSP or an outside request fails the test."""
    faults = []

    def open_page(key=None):
        url = stack.enter_context(listening(make_api(pipeline, key and digest(key), home())))
        page = stack.enter_context(browser.new_context()).new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda m: "Failed to load" in m.text or faults.append(m.text))
        page.on("request", lambda r: r.url.startswith(url) or faults.append(r.url))
        page.goto(url)
        return page

    with ExitStack() as stack:
        yield open_page
    assert faults == []
