"""Against a mock of the site on loopback."""

import email
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from zipfile import ZipFile

import pytest

TOKEN = "0123456789abcdef0123456789abcdef01234567"


class Site(BaseHTTPRequestHandler):
    def do_PATCH(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append((self.path, self.headers, body))
        if self.server.status:
            self.send_response(self.server.status)
            self.send_header("Location", "/elsewhere/")
            self.end_headers()
            self.wfile.write(f"{self.server.text} {self.headers['Authorization']}".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        server.received, server.status, server.text = [], 200, "{}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "dist").mkdir()
    with ZipFile(tmp_path / "dist" / "holdfast.zip", "w") as contents:
        contents.writestr("run.py", "pass")
    return tmp_path / "dist" / "holdfast.zip"


@pytest.fixture
def upload(holdfast, site, archive, monkeypatch):
    monkeypatch.setenv("AIARENA_TOKEN", TOKEN + "\n")

    def send(*arguments, scheme="http"):
        url = f"{scheme}://127.0.0.1:{site.server_port}"
        outcome = holdfast("ladder", "upload", "--bot-id", 7, "--url", url, *arguments)
        assert TOKEN not in outcome.out + outcome.err
        return outcome

    return send


def test_the_zip_alone_is_sent_by_the_documented_request(upload, site, archive):
    assert upload("--json").json == {"zip": "dist/holdfast.zip", "bytes": archive.stat().st_size}
    [(path, headers, body)] = site.received
    assert (path, headers["Authorization"]) == ("/api/bots/7/", f"Token {TOKEN}")
    form = email.message_from_bytes(f"Content-Type: {headers['Content-Type']}\n\n".encode() + body)
    [part] = form.get_payload()
    assert part.get_param("name", header="Content-Disposition") == "bot_zip"
    assert part.get_payload(decode=True) == archive.read_bytes()


@pytest.mark.parametrize(
    ("status", "text", "expected"),
    [
        (401, "Invalid token.", "rejected: the token is wrong"),
        (404, "Not found.", "rejected: there is no bot 7"),
        (400, "Incorrect bot zip file structure.", "rejected (HTTP 400: Incorrect"),
        (302, "", "rejected (HTTP 302"),
        (400, "File too large. Size should not exceed 50 MB.", "too large"),
        (413, "", "too large"),
        (502, "<html>\n\x1b[31mBad gateway", "the site is out of order"),
        (None, "", "network error"),
    ],
)
def test_failures_are_told_apart_in_one_line(upload, site, status, text, expected):
    site.status, site.text = status, text
    outcome = upload()
    assert outcome.status == 1
    assert outcome.err.splitlines()[-1].startswith(f"error: {expected}")
    assert "\x1b" not in outcome.err
    assert {path for path, *_ in site.received} == {"/api/bots/7/"}


def test_an_oversized_zip_is_not_sent(upload, site, archive):
    with archive.open("ab") as file:
        file.truncate(51 * 2**20)
    assert "too large" in upload().err
    assert not site.received


def test_bad_input_is_not_sent(upload, site, archive, monkeypatch):
    assert "https only" in upload(scheme="ftp").err
    assert "ladder pack" in upload("absent.zip").err
    archive.write_text("no zip")
    assert "not a zip" in upload().err
    monkeypatch.setenv("AIARENA_TOKEN", f"Token {TOKEN}")
    assert "one word" in upload().err
    monkeypatch.delenv("AIARENA_TOKEN")
    assert upload().status == 2
    assert not site.received
