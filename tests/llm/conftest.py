import os

import pytest

from tests.llm.server import KEY, ModelServer


@pytest.fixture(autouse=True)
def unconfigured(monkeypatch, tmp_path):
    """No test sees the developer's own endpoint, .env or cache."""
    for name in os.environ.keys() - {"CROSSFOOT_DB"}:
        if name.startswith("CROSSFOOT_") or name in ("PROVIDER", "BASE_URL", "MODEL", "API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CROSSFOOT_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server(unconfigured, monkeypatch):
    for sdk in ("openai", "anthropic"):
        monkeypatch.setattr(f"{sdk}._base_client.INITIAL_RETRY_DELAY", 0.001)
    with ModelServer() as started:
        for name, value in {"PROVIDER": "openai", "BASE_URL": started.url, "MODEL": "mock", "API_KEY": KEY}.items():
            monkeypatch.setenv(name, value)
        yield started


@pytest.fixture(params=["openai", "anthropic"])
def either(request, server, monkeypatch):
    """The server, once for each protocol."""
    monkeypatch.setenv("PROVIDER", request.param)
    return server
