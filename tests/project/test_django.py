"""Migrations are no source, and manage.py stands in for pytest settings only where there are none."""

import pytest
from sample_trees import CODE, suite_importing, write_tree

from auditor.project import Options, discover

MIGRATION = "from django.db import migrations\n\nclass Migration(migrations.Migration):\n    initial = True\n"
REVISION = 'revision: str = "a1"\ndown_revision: str | None = None\n'
ENVIRONMENT = "from alembic import context\ncontext.run_migrations()\n"
CASE = "from django.test import TestCase\n\nclass A(TestCase):\n    def test_it(self):\n        self.assertTrue(1)\n"
SITE = {"manage.py": "execute_from_command_line()", "desk/__init__.py": "", "desk/models.py": CODE}
DEFAULTS = ("test_*.py", "*_test.py")


@pytest.fixture
def found(tmp_path):
    return lambda files, **options: discover(write_tree(tmp_path, SITE | files), Options(**options))


def sources(project):
    return {source.path for source in project.sources} - {"desk/__init__.py", "desk/models.py"}


@pytest.mark.parametrize("source", [(), ("desk",)])
def test_migrations_are_known_by_their_content_at_any_depth(found, source):
    history = {"desk/a/migrations/__init__.py": "", "desk/a/migrations/0001_initial.py": MIGRATION}
    history |= {"desk/db/versions/a1_first.py": REVISION, "desk/db/env.py": ENVIRONMENT, "desk/old/0002.py": MIGRATION}
    own = {"desk/migrations.py": "class Migration(Base): ...", "desk/b/migrations/__init__.py": CODE}
    own |= {"desk/b/migrations/runner.py": CODE, "desk/alembic/env.py": CODE}
    project = found(history | own, source=source)
    assert sources(project) == set(own)
    assert project.test_files == ()


@pytest.mark.parametrize("name", ["desk/migrations", "desk/migrations/0001.py"])
def test_migrations_are_source_when_named(found, name):
    assert sources(found({"desk/migrations/0001.py": MIGRATION}, source=(name,))) == {"desk/migrations/0001.py"}


def test_the_files_in_which_django_finds_tests_are_collected(found):
    view = "def testimonials(request):\n    return 1\n"
    project = found({"desk/tests.py": CASE, "desk/testViews.py": CASE, "desk/testimonials.py": view})
    assert project.manage.python_files == (*DEFAULTS, "testViews.py", "tests.py")
    assert sources(project) == {"desk/testimonials.py"}


@pytest.mark.parametrize(
    ("files", "is_used"),
    [
        ({"desk/test_models.py": CASE}, True),
        ({"desk/tests.py": CASE, "pytest.ini": "[pytest]\naddopts = -q"}, True),
        ({"desk/tests.py": CASE, "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = x"}, False),
        ({"desk/tests.py": CASE, "pytest.ini": "[pytest]\naddopts = --ds=x"}, False),
        ({"desk/test_models.py": CASE, "conftest.py": "django.setup()"}, False),
        ({"desk/tests.py": "from django.test import TestCase\n", "test_a.py": suite_importing("desk")}, False),
        ({"desk/tests.py": CASE, "manage.py": "import click"}, False),
    ],
)
def test_manage_py_serves_only_tests_that_need_it(found, files, is_used):
    assert bool(found(files).manage) == is_used
