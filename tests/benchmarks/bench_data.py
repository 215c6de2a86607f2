"""Reading a panel, a cold `dartlab show`, importing a market-wide file, and ten times the companies."""

import itertools
import shutil
import zipfile

from tests.benchmarks.harness import Row, medians_of
from tests.support.needs import shared

CODE = "005930"
LISTING = "data/dart/listing_kind.csv"
BULK = "data/dart/bulk/2024_4Q_PL_20251212030536.zip"
# Both products: the median milliseconds of a panel that has been asked for before.
WARM_PANEL = """
    import json, statistics, sys, time, dartlab
    company, times = dartlab.Company(sys.argv[1]), []
    for _ in range(22):
        started = time.perf_counter()
        frame = company.panel("IS", freq=sys.argv[2])
        times.append((time.perf_counter() - started) * 1000)
    assert frame.height > 5
    print(json.dumps(statistics.median(times[1:])))
"""


def measure(bench):
    statements = shared(f"data/dart/statements/{CODE}.parquet")
    bench.ours.command("data", "import", statements, shared(LISTING))
    peer = peer_environment(bench, statements)
    ours_ms, peer_ms = (
        bench.ours.script(WARM_PANEL, CODE, "Y"),
        bench.peer.script(WARM_PANEL, CODE, "Y", env=peer),
    )
    yield Row("warm panel", ours_ms, "ms", peer_ms, under=5)
    ours_s, peer_s = medians_of(
        lambda: shown(bench.ours.command("show", CODE, "IS")),
        lambda: shown(bench.peer.command("show", CODE, "IS", env=peer)),
        repeat=5,
    )
    yield Row("cold dartlab show", ours_s, "s", peer_s, under=0.6)
    yield from growth_rows(bench, statements)


def shown(finished):
    assert "매출" in finished.stdout, finished.stdout
    return finished.seconds


def peer_environment(bench, statements):
    """The peer reads the same files. Its other caches are filled too, or it would wait for the network."""
    import polars as pl

    data = bench.scratch / "peer-data"
    quarters = {"11013": "1분기", "11012": "2분기", "11014": "3분기", "11011": "4분기"}
    finance = pl.read_parquet(statements).with_columns(
        corp_name=pl.lit("삼성전자"),
        fs_nm=pl.col("fs_div").replace({"CFS": "연결재무제표", "OFS": "재무제표"}),
        reprt_nm=pl.col("reprt_code").replace(quarters),
    )
    for path, frame in {
        f"dart/finance/{CODE}.parquet": finance,
        f"dart/report/{CODE}.parquet": finance.head(1),
        f"dart/panel/{CODE}.parquet": finance.clear(),
        "kindList/corpList.parquet": pl.read_csv(shared(LISTING), infer_schema=False),
    }.items():
        frame.write_parquet(data / path, mkdir=True)
    return {"DARTLAB_DATA_DIR": str(data), "DARTLAB_NO_REFRESH": "1", "DARTLAB_NO_HF_DOWNLOAD": "1"}


def growth_rows(bench, statements):
    def home(name):
        return {"DARTLAB_HOME": str(bench.scratch / name)}

    def imported(file, name):
        return bench.ours.command("data", "import", file, env=home(name))

    # One short run is at the mercy of the machine's speed that second, so several surround the long one.
    larger = tenfold(shared(BULK), bench.scratch)
    runs = [imported(shared(BULK), name) for name in ("one", "two")]
    ten = imported(larger, "ten")
    runs += [imported(shared(BULK), name) for name in ("three", "four", "five")]
    one = sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
    for name in ("one", "ten"):
        imported(statements, name)
    homes = [home("one"), home("ten")]
    yield Row("import the FY2024 bulk income file", one.seconds, "s", under=10)
    yield Row("its peak memory", one.peak_megabytes, "MB", under=1024)
    once = "the file itself"
    yield Row("import ten times the companies", ten.seconds, "s", one.seconds, once, at_most=10)
    yield Row("peak memory at ten times", ten.peak_megabytes, "MB", one.peak_megabytes, once, at_most=10)
    small, large = medians_of(
        *(lambda env=env: bench.ours.script(WARM_PANEL, CODE, "Y", env=env) for env in homes), repeat=3
    )
    # A quarter is allowed for the noise between processes.
    yield Row("warm panel at ten times", large, "ms", small, once, at_most=1.25)
    small, large = medians_of(
        *(lambda env=env: shown(bench.ours.command("show", CODE, "IS", env=env)) for env in homes),
        repeat=5,
    )
    yield Row("cold dartlab show at ten times", large, "s", small, once, at_most=1.25)
    shutil.rmtree(bench.scratch / "ten")


def tenfold(source, folder):
    """The same file with nine more copies of each company, under invented codes."""
    path, codes = folder / source.name, {}
    with zipfile.ZipFile(source, metadata_encoding="cp949") as original, zipfile.ZipFile(path, "w") as larger:
        for member in original.infolist():
            header, _, rows = original.read(member).partition(b"\n")
            with larger.open(member.filename, "w") as written:
                written.write(header + b"\n" + rows)
                for letter, row in itertools.product(b"ABCDEFGHI", rows.splitlines(keepends=True)):
                    kind, code, rest = row.split(b"\t", 2)
                    if code != b"[null]":
                        code = b"[9%c%04d]" % (letter, codes.setdefault(code, len(codes)))
                    written.write(b"\t".join((kind, code, rest)))
    return path
