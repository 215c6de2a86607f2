"""A warm scan of the whole Korean market, and a warm analysis of one company."""

from tests.benchmarks.bench_data import BULK, CODE, peer_environment
from tests.benchmarks.harness import Row, milliseconds
from tests.support.needs import shared

# Both products, after another axis has loaded the code and the statements: milliseconds of the first call,
# and the median of the next ones. Both answer a repeat from a cache of results. We compute a valuation again.
WARM_ANALYSIS = """
    import json, statistics, sys, time, dartlab
    company, (*group, axis), times = dartlab.Company(sys.argv[1]), sys.argv[2:], []
    company.analysis(*group, "성장성")
    for _ in range(12):
        started = time.perf_counter()
        result = company.analysis(*group, axis)
        times.append((time.perf_counter() - started) * 1000)
    assert len(str(result)) > 1000
    print(json.dumps([times[0], statistics.median(times[1:])]))
"""


def measure(bench):
    import dartlab

    statements = shared(f"data/dart/statements/{CODE}.parquet")
    others = (BULK, "data/dart/listing_kind.csv", "data/prices/kr")
    bench.ours.command("data", "import", statements, *map(shared, others))
    # The peer scans a file that only its mirror has, so these rows stand alone.
    for axis in ("growth", "profitability", "value"):
        coverage = dartlab.scan(axis).tables[-1].rows[0].cells[0]
        assert coverage.value > 2500, coverage
        yield Row(f"warm {axis} scan", milliseconds(lambda axis=axis: dartlab.scan(axis)), "ms", under=100)
    peer = bench.peer.script(
        WARM_ANALYSIS, CODE, "financial", "수익성", env=peer_environment(bench, statements)
    )
    ours = bench.ours.script(WARM_ANALYSIS, CODE, "수익성")
    yield Row("first analysis of an axis, statements loaded", ours[0], "ms", peer[0])
    yield Row("warm analysis (both are cached results)", ours[1], "ms", peer[1], under=30)
    yield Row("warm valuation", bench.ours.script(WARM_ANALYSIS, CODE, "valuation")[1], "ms", under=30)
