"""`python -m auditor` is the `audit` command."""

from auditor.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
