import json
from xml.etree import ElementTree

import pytest

from harness.chart import draw, read_rows


def result(case, seconds):
    row = {"case": case, "link": "rtt=80,rate=1000", "limit_s": 9, "seconds": seconds}
    return json.dumps(row) + "\r\n"


def test_egrid_stands_against_the_peer_with_the_best_median():
    seconds = {"egrid": [10], "egrid-clear": [9], "a": [9, 30, 30], "b": [18], "c": "failed"}
    rows = read_rows(["\ufeff" + result("<isi>", seconds), "\n", '{"seed": 7, "tool": "egrid"}'])

    texts = [node.text for node in ElementTree.fromstring(draw(rows)).iter()]

    assert {"<isi>", "90%", "50% b"} <= set(texts)


def test_other_input_is_refused_by_its_line():
    with pytest.raises(ValueError, match="line 2"):
        read_rows([result("isi", {"egrid": [10]}), "isi: 10.0 s"])
