import argparse
import json
from pathlib import Path

from cachelab.public import Cache, FakeClock


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["simulate"])
    parser.add_argument("scenario", type=Path)
    scenario = json.loads(parser.parse_args().scenario.read_bytes())
    clock = FakeClock()
    cache = Cache(clock)
    for step in scenario["steps"]:
        if step["op"] == "advance":
            clock.advance(step["seconds"])
        elif step["op"] == "invalidate":
            cache.invalidate(step["key"])
        else:
            cache.get(step["key"], object, step["ttl_seconds"])
    print(json.dumps(cache.stats()))


if __name__ == "__main__":
    main()
