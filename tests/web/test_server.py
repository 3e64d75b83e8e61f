import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

import storygraph
from storygraph import StorygraphError, web

CHAIN = "/chain?from=s006&to=s139"
fetch = build_opener(ProxyHandler({})).open


@pytest.mark.parametrize("host", ["news.example", "localhost.news.example:8765", "127.0.0.1.news.example"])
@pytest.mark.parametrize("address", ["/", "/story?id=s006", "/static/style.css", "/nowhere"])
def test_a_foreign_host_is_refused(reader, host, address):
    reply = reader.client.get(address, headers={"Host": host})
    assert (reply.status_code, reply.mimetype) == (400, "text/plain")


@pytest.mark.parametrize("origin", [None, "null", "https://news.example", "http://localhost:9"])
def test_another_site_cannot_write(reader, analysed, origin):
    assert reader.client.post(CHAIN, headers={"Origin": origin} if origin else {}).status_code == 403
    assert analysed.chains() == []


def test_another_site_may_link_to_a_page_but_not_load_it(reader):
    def status(kind):
        return reader.client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": kind}).status_code

    assert [status(kind) for kind in ("document", "image", "iframe", "empty")] == [200, 403, 403, 403]


def test_no_reply_allows_scripts_or_frames(reader):
    for address in ("/", "/nowhere", "/report"):
        policy = reader.client.get(address).headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and "frame-ancestors 'none'" in policy
        assert "script" not in policy and "unsafe" not in policy


def test_saving_to_a_busy_store_says_so(reader, sample_db):
    with storygraph.open(sample_db) as other, other.session.writing():
        reply = reader.client.post(CHAIN, headers={"Origin": "http://localhost"})
    assert (reply.status_code, "not saved" in reply.text) == (503, True)


def test_requests_at_once_get_the_same_pages(analysed):
    with web.serve(analysed, port=0) as explorer, ThreadPoolExecutor(6) as pool:
        addresses = [explorer.url + page for page in ("", CHAIN[1:], "stories?q=wall")]
        pages = list(pool.map(lambda address: fetch(address).read(), addresses * 4))
    assert pages == pages[:3] * 4


def test_it_holds_a_loopback_port_until_closed(analysed):
    with web.serve(analysed, port=0) as explorer:
        address = urlsplit(explorer.url)
        assert explorer._server.socket.getsockname()[0] == address.hostname == "127.0.0.1"
        with pytest.raises(StorygraphError, match="another program is using it"):
            web.serve(analysed, port=address.port)
    socket.create_server(("127.0.0.1", address.port)).close()


def test_the_command_prints_its_address_and_stops_cleanly(sample_db):
    command = [sys.executable, "-m", "storygraph.cli", "serve", "--port", "0", "--db", sample_db]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert b"Ysolde" in fetch(process.stdout.readline().strip()).read()
        finally:
            process.terminate()
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 0


def test_a_file_that_is_no_store_is_refused_at_the_start(cli, tmp_path):
    (tmp_path / "notes.txt").write_text("not a store\n" * 100)
    assert "not a storygraph store" in cli("serve", "--db", "notes.txt", "--port", 0, status=1, timeout=60).stderr
