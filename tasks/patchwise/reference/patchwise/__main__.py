import argparse
import sys
from pathlib import Path

from patchwise.public import PatchError, apply_patch, unified_diff


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["diff", "apply"])
    parser.add_argument("files", nargs=2, type=Path)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    texts = [path.read_bytes().decode() for path in options.files]
    if options.command == "diff":
        sys.stdout.buffer.write(unified_diff(*texts, *map(str, options.files)).encode())
        return
    try:
        options.out.write_bytes(apply_patch(*texts).encode())
    except PatchError as error:
        sys.exit(f"hunk {error.hunk} does not fit")


if __name__ == "__main__":
    main()
