"""What the figures were measured on."""

import os
import platform
import re
from pathlib import Path


def processor_fact(name: str) -> str:
    """A field of /proc/cpuinfo, or nothing on systems without it."""
    facts = Path("/proc/cpuinfo")
    found = (
        re.search(rf"^{name}\s*: (.*)", facts.read_text(encoding="utf-8"), re.MULTILINE)
        if facts.exists()
        else None
    )
    return found[1] if found else ""


def has_feature(feature: str) -> bool:
    return feature in processor_fact("(?:flags|Features)").split()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def description() -> str:
    vectors = {"avx512f": "AVX-512", "avx2": "AVX2", "asimd": "NEON"}
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    facts = [
        processor_fact("model name") or platform.processor(),
        f"{cores()} cores",
        *(name for feature, name in vectors.items() if has_feature(feature)),
        f"{memory / 2**30:.0f} GiB",
        f"{platform.system()} {platform.machine()}",
    ]
    return ", ".join(filter(None, facts))
