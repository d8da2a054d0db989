import argparse

from cronsim.public import next_runs


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["next"])
    parser.add_argument("expression")
    parser.add_argument("--start")
    parser.add_argument("--count", type=int)
    parser.add_argument("--timezone", default="UTC")
    options = parser.parse_args()
    try:
        for run in next_runs(options.expression, options.start, options.count, options.timezone):
            print(run)
    except ValueError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
