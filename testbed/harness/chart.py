"""Draws the results of a race as a bar chart in SVG."""

import json
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

WIDTH, LEFT, TOP, FULL_BAR, BAR, ROW = 760, 170, 84, 430, 15, 46
EGRID_COLOUR, PEER_COLOUR, INK, FAINT_INK = "#1f6feb", "#afb8c1", "#1f2328", "#59636e"


@dataclass(frozen=True)
class Row:
    case: str
    path: str
    egrid_share: float
    peer: str
    peer_share: float


def read_rows(lines: Iterable[str]) -> list[Row]:
    """One row for each case, of `race --json`, in which egrid ran. A failure counts as 0%."""
    rows = []
    for number, line in enumerate(lines, 1):
        try:
            result = json.loads(line.lstrip("\ufeff").strip() or "{}")
            if "egrid" not in result.get("seconds", {}):
                continue
            shares = {
                tool: 0 if isinstance(runs, str) else result["limit_s"] / statistics.median(runs)
                for tool, runs in result["seconds"].items()
            }
            peers = [tool for tool in shares if not tool.startswith("egrid")]
            peer = max(peers, key=shares.__getitem__, default="")
            link = dict(setting.split("=") for setting in result["link"].split(","))
            path = f"{link['rate']} Mbit/s, {link['rtt']} ms"
            rows.append(Row(result["case"], path, shares["egrid"], peer, shares.get(peer, 0)))
        except (ValueError, KeyError, AttributeError, TypeError) as problem:
            raise ValueError(f"line {number} is not from `race --json`: {problem}") from None
    if not rows:
        raise ValueError("no result of egrid was given; pipe `race --json` in")
    return rows


def draw(rows: list[Row]) -> str:
    bottom = TOP + ROW * len(rows)
    height, title = bottom + 30, "Share of the path's limit, whole process"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        f' viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif" role="img">',
        f"<title>{title}</title>",
        _box(0, 0, WIDTH, height, "#ffffff"),
        _text(20, 30, title, size=17),
        _box(LEFT, 47, 12, 12, EGRID_COLOUR),
        _text(LEFT + 18, 57, "egrid, with no flags"),
        _box(LEFT + 170, 47, 12, 12, PEER_COLOUR),
        _text(LEFT + 188, 57, "the fastest peer, however tuned"),
    ]
    for percent in range(0, 101, 25):
        x = LEFT + FULL_BAR * percent // 100
        parts.append(_box(x, bottom - 4, 1, 5, FAINT_INK))
        parts.append(_text(x, bottom + 16, f"{percent}%", FAINT_INK, anchor="middle"))
    parts.append(_box(LEFT, bottom - 4, FULL_BAR, 1, FAINT_INK))
    for index, row in enumerate(rows):
        y = TOP + ROW * index - 6
        parts.append(_text(LEFT - 12, y + 13, row.case, size=14, anchor="end"))
        parts.append(_text(LEFT - 12, y + 28, row.path, FAINT_INK, size=11, anchor="end"))
        parts += _bar(y, row.egrid_share, "", EGRID_COLOUR, INK)
        if row.peer:
            parts += _bar(y + BAR + 2, row.peer_share, row.peer, PEER_COLOUR, FAINT_INK)
    return "\n".join([*parts, "</svg>"])


def _bar(y: int, share: float, name: str, colour: str, ink: str) -> list[str]:
    length = round(FULL_BAR * share)
    label = _text(LEFT + length + 6, y + BAR - 3, f"{share:.0%} {name}".strip(), ink)
    return [_box(LEFT, y, length, BAR, colour), label]


def _box(x: int, y: int, width: int, height: int, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>'


def _text(x: int, y: int, text: str, ink: str = INK, size: int = 12, anchor: str = "start") -> str:
    style = f'fill="{ink}" font-size="{size}" text-anchor="{anchor}"'
    return f'<text x="{x}" y="{y}" {style}>{escape(text)}</text>'
