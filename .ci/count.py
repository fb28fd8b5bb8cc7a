"""Print how many tests passed, failed and were skipped, from a report of meson's or pytest's.

meson's is read as JSON lines, since its JUnit report shows a test that timed out as passed.
"""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

report = Path(sys.argv[1]).read_text(encoding="utf-8")
if report.startswith("<"):
    cases = [{part.tag for part in case} for case in ElementTree.XML(report).iter("testcase")]
    results = [
        "FAIL" if tags & {"failure", "error"} else "SKIP" if "skipped" in tags else "OK"
        for tags in cases
    ]
else:
    results = [json.loads(line)["result"] for line in report.splitlines()]
passed, skipped = results.count("OK") + results.count("EXPECTEDFAIL"), results.count("SKIP")
print(passed, len(results) - passed - skipped, skipped)
