"""How long the board's pages take with 10,000 saved periods, beside the same pages with 100.

python benchmarks/board.py [PERIODS]
"""

import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import httpx
from measure import CROSSFOOT, measure, report

from crossfoot.fund.demo import DEMO

BASELINE = 100
REPEATS = 15
PAGES = {
    "portfolio": "/",
    "portfolio, last page": "/?page=1000000",
    "portfolio, searched and ordered": "/?search=market+12&action=FLAG&order=shortfall",
    "exception schedule": "/exceptions",
    "one period": "/periods/2",
}


def write_packs(folder: Path, count: int) -> None:
    """Forty quarters to a market, and every third period short."""
    folder.mkdir()
    text = (DEMO / "lakeside.txt").read_text(encoding="utf-8").partition("  The contribution of")[0]
    text = text.replace("2025-01-01 to", "2010-01-01 to")
    for number in range(count):
        market, (year, quarter) = number // 40, divmod(number % 40, 4)
        first = f"{2016 + year}-{quarter * 3 + 1:02}-01"
        last = f"{2016 + year}-{('03-31', '06-30', '09-30', '12-31')[quarter]}"
        pack = text.replace("PACK   lakeside", f"PACK   P{number}").replace("Lakeside market", f"Market {market}")
        pack = pack.replace("2026-04-01 to 2026-06-30", f"{first} to {last}")
        if number % 3 == 0:
            pack = pack.replace("$13,344.06", f"$12,{number % 1000:03}.00")
        (folder / f"P{number}.txt").write_text(pack, encoding="utf-8")


def milliseconds(client: httpx.Client, address: str) -> float:
    started = time.perf_counter()
    client.get(address).raise_for_status()
    return (time.perf_counter() - started) * 1000


def time_pages(db: Path, packs: Path) -> dict[str, float]:
    with subprocess.Popen([CROSSFOOT, "serve", "--port", "0", "--db", db], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
            client = httpx.Client(base_url=address, timeout=600, trust_env=False)
            times = {name: [milliseconds(client, page) for _ in range(REPEATS)] for name, page in PAGES.items()}
            files = [("file", (path.name, path.read_bytes())) for path in sorted(packs.iterdir())[:2000]]
            upload = threading.Thread(target=lambda: client.post("/api/runs", files=files).raise_for_status())
            upload.start()
            during = times["portfolio, while packs are being checked"] = [milliseconds(client, "/")]
            while upload.is_alive():
                during.append(milliseconds(client, "/"))
        finally:
            server.send_signal(signal.SIGINT)
    return {name: statistics.median(each) for name, each in times.items()}


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 10_000
    times = []
    with tempfile.TemporaryDirectory() as scratch:
        for size in (BASELINE, count):
            packs, db = Path(scratch, str(size)), Path(scratch, f"{size}.db")
            write_packs(packs, size)
            check = (CROSSFOOT, "fund", "check", packs, "--format", "csv", "--db", db)
            report(f"fund check, {size:,} packs, no history", measure(*check))
            report(f"fund check --save, {size:,} packs", measure(*check, "--save"))
            print(f"history file: {db.stat().st_size / 2**20:,.1f} MB")
            times.append(time_pages(db, packs))
    print(f"\n{'median milliseconds, with periods saved':<46} {BASELINE:>8,} {count:>8,}")
    for name in times[0]:
        print(f"{name:<46} {times[0][name]:8.0f} {times[1][name]:8.0f}")


if __name__ == "__main__":
    main()
