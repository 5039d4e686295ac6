"""How much memory a call takes, which unlike its time is the same on every machine."""

import tracemalloc


def peak_bytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
