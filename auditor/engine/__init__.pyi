from .cache.project_cache import ProjectCache as ProjectCache
from .judge import Judge as Judge
