#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
umask 022
root=${AUTOGRADER_ROOT:-/autograder}
source=$root/source
env=$root/audit-env
version=$(cat "$source/python-version")

# The system's Python serves if it is the one that exported this. Ubuntu 22.04 has 3.10, and a 3.11 that is no release.
system=/usr/bin/python$version
if "$system" -c 'import sys; sys.exit(sys.version_info.releaselevel != "final")' 2> /dev/null; then
    python=$system
else
    python=$version
fi

if ! python3 -m pip --version > /dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes python3-pip
fi
# uv fetches the Python where the system lacks it: into a folder of ours, since root's home is closed to the tests.
python3 -m pip install --quiet --upgrade --target "$root/audit-uv" uv
uv=$root/audit-uv/bin/uv
export UV_PYTHON_INSTALL_DIR=$root/audit-python UV_PYTHON_PREFERENCE=only-managed UV_NO_CACHE=1
[[ $python == "$system" ]] && UV_PYTHON_PREFERENCE=system
"$uv" venv --quiet --clear --python "$python" "$env"
"$uv" pip install --quiet --compile-bytecode --python "$env/bin/python" --requirement "$source/requirements.txt"

packages=$("$env/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -R "$source/auditor" "$packages/"
chmod -R a+rX "$packages/auditor"
"$env/bin/python" -m compileall -q "$packages/auditor"

# A broken image should fail here, in front of the staff, and not on the first submission.
"$env/bin/python" -I -m auditor task verify "$source/packet" --no-sandbox
