"""How soon the demo answers, and how much a first visit weighs."""

import gzip
import re
import tempfile
import time
import urllib.request
from http.cookiejar import CookieJar

from bench.commands import TIRAGE
from tests.support.services import Process, free_port, listens


def demo():
    port, start = free_port(), time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        server = Process([*TIRAGE, "demo", "--port", port, "--data", folder])
        try:
            server.wait_for(lambda: listens(port), "the demo")
            opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(CookieJar()))
            opener.open(re.search(r"Student: +(\S+)", server.output())[1]).read()
            answering = time.perf_counter() - start
            page = opener.open(f"http://127.0.0.1:{port}/exercises/3/").read()
            assets = re.findall(r'(?:src|href)="(/static/[^"]+)"', page.decode())
            files = [page, *(opener.open(f"http://127.0.0.1:{port}{path}").read() for path in assets)]
        finally:
            server.stop()
    return {
        "first_start_s": answering,
        "first_visit_kb": sum(map(len, files)) / 1000,
        "first_visit_compressed_kb": sum(len(gzip.compress(each)) for each in files) / 1000,
    }
