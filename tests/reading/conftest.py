import pytest

from tourcast.core.problems import InputError
from tourcast.reading.read import read_panel
from tourcast.reading.settings import DataSettings, SeriesSettings


@pytest.fixture
def read(tmp_path):
    """Read text, bytes, a path or a DataFrame. Keywords go to `data` or to `series`, whichever has them."""

    def read(source, **settings):
        if isinstance(source, str | bytes):
            (tmp_path / "data.csv").write_bytes(source.encode() if isinstance(source, str) else source)
            source = tmp_path / "data.csv"
        data = {name: settings.pop(name) for name in list(settings) if name in DataSettings.model_fields}
        series = {name.rstrip("_"): value for name, value in settings.items()}
        return read_panel(source, DataSettings(**data), SeriesSettings(**series))

    return read


@pytest.fixture
def values(read):
    """Each series' values by its label, with None for missing."""

    def values(source, **settings):
        panel = read(source, **settings).panel
        rows = [[None if value != value else value for value in row] for row in panel.values.tolist()]
        return dict(zip(panel.labels, rows, strict=True))

    return values


@pytest.fixture
def notices(read):
    return lambda source, **settings: {notice.kind: notice for notice in read(source, **settings).notices}


@pytest.fixture
def problems(read):
    def problems(source, **settings):
        with pytest.raises(InputError) as raised:
            read(source, **settings)
        return raised.value.problems

    return problems
