from pathlib import Path

SUPPORT = Path(__file__).parent
REPOSITORY = SUPPORT.parents[1]
SAMPLE_FOLDER = SUPPORT.parent / "samples"
