"""The settings that hold the path of a file or a folder."""

from tourcast.core.problems import SpecPath

_PATH_SETTINGS = tuple(
    setting.split(".")
    for setting in (
        "extends",
        "data.path",
        "series.drivers.*.data.path",
        "what_ifs.*.drivers.*.data.path",
        "models.*.folder",
        "report.logo",
        "report.templates",
        "report.compare_with",
        "report.compare_with.path",
    )
)
"""A `*` stands for any name. A list on the way stands for each of its items."""


def is_path_setting(path: SpecPath) -> bool:
    keys = [key for key in path if isinstance(key, str)]
    return any(
        len(keys) == len(setting) and all(wanted in (key, "*") for key, wanted in zip(keys, setting, strict=True))
        for setting in _PATH_SETTINGS
    )
