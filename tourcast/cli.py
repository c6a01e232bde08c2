"""The command line. Each command imports what it needs, so that `--help` is quick."""

import gc
import io
import json
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from tourcast import __version__, json_output
from tourcast.core.messages import Message
from tourcast.core.problems import BrokenTool, InputError, Problem
from tourcast.core.threads import ONE_THREAD

app = typer.Typer(
    help="Tourism forecasts from a spreadsheet and a short YAML spec.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

SpecFile = Annotated[Path, typer.Argument(metavar="SPEC", help="The YAML spec.")]
DataFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Read this file in place of the spec's.")]
OutFolder = Annotated[Path | None, typer.Option(metavar="DIR", help="The run's folder; by default out/<spec name>.")]
RunFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that apply wrote.")]
Overrides = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a setting, as in forecast.horizon=12.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, problems included.")]


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tourcast {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def init(
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="A CSV, TSV, Excel, ODS or Parquet file, or a gz or zip.")
    ],
    spec: Annotated[Path | None, typer.Option("-o", "--output", metavar="SPEC", help="The spec to write.")] = None,
    horizon: Annotated[int | None, typer.Option(min=1, metavar="N", help="Periods to forecast.")] = None,
    stated: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A data setting that the file leaves open.")
    ] = None,
) -> None:
    """Look at a data file and write a spec that runs as it is."""
    from tourcast.init.command import init_spec

    _say([init_spec(data, spec, horizon, stated or ()).summary])


@app.command()
def validate(spec: SpecFile, data: DataFile = None, overrides: Overrides = None, as_json: AsJson = False) -> None:
    """Check a spec, and the spec against its data."""
    from tourcast import api, terminal

    planned = api.plan(spec, data=data, overrides=overrides or ())
    lines = terminal.valid_lines(planned, spec)
    _answer(as_json, lines, lambda: json_output.valid_fields(planned))


@app.command()
def plan(
    spec: SpecFile, data: DataFile = None, out: OutFolder = None, overrides: Overrides = None, as_json: AsJson = False
) -> None:
    """Show the data as understood, and the steps that apply would run."""
    from tourcast import api, terminal
    from tourcast.engine.cache import Cache
    from tourcast.runs.history import CACHE

    planned, cache = api.plan(spec, data=data, overrides=overrides or ()), Cache(_folder(spec, out) / CACHE)
    _answer(as_json, terminal.plan_lines(planned, cache), lambda: json_output.plan_fields(planned, cache))


@app.command()
def apply(
    spec: SpecFile,
    data: DataFile = None,
    out: OutFolder = None,
    label: Annotated[str | None, typer.Option(metavar="NAME", help="Name the run, such as budget_2026.")] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most processes; by default every core.")
    ] = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the step cache.")] = False,
    cluster: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the steps on a Dask cluster.")] = None,
    show: Annotated[bool, typer.Option("--open", help="Open the report in the browser.")] = False,
    overrides: Overrides = None,
    as_json: AsJson = False,
) -> None:
    """Run a spec, and write the report and the tables."""
    from tourcast import api, terminal

    folder = _folder(spec, out)
    results = api.apply(
        spec,
        data=data,
        overrides=overrides or (),
        out=folder,
        label=label,
        jobs=jobs,
        cache=not no_cache,
        cluster=cluster,
        progress=True,
    )
    _answer(as_json, terminal.result_lines(results), lambda: json_output.result_fields(results))
    if show:
        import webbrowser

        webbrowser.open((folder / "report.html").absolute().as_uri())


@app.command()
def runs(
    folder: RunFolder,
    pruning: Annotated[
        bool, typer.Option("--prune", help="Delete every run but the latest and the labelled ones.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List the runs that a folder keeps."""
    from tourcast.runs.history import runs_in
    from tourcast.runs.listing import listing_lines, prune

    pruned = prune(folder) if pruning else None
    kept = runs_in(folder)
    fields = {"runs": [run.summary for run in kept], "pruned": [run.summary for run in pruned or ()]}
    _answer(as_json, listing_lines(kept, pruned), lambda: fields)


@app.command()
def diff(
    folder: RunFolder,
    new_folder: Annotated[Path | None, typer.Argument(metavar="[NEW_DIR]", help="A later run's folder.")] = None,
    against: Annotated[
        str | None, typer.Option(metavar="NAME", help="Compare the latest run with the one of this label or name.")
    ] = None,
    page: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The page to write; by default diff.html in the later folder."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show how the forecast moved between two runs, and why."""
    from tourcast.runs.compare.command import diff_runs

    comparison = diff_runs(folder, new_folder, page, against)
    _answer(as_json, comparison.lines(), comparison.fields)


@app.command()
def schema() -> None:
    """Print the JSON Schema of the spec, for completion in editors."""
    from tourcast.spec.schema import editor_schema

    print(json.dumps(editor_schema(), indent=1))


def _folder(spec: Path, out: Path | None) -> Path:
    return out or Path("out") / spec.stem


def _say(lines: Iterable[str]) -> None:
    print("\n".join(lines))


def _answer(as_json: bool, lines: Iterable[str], fields: Callable[[], json_output.Fields]) -> None:
    """A command's result, for a person or for a program. `main` answers for a command that fails."""
    if as_json:
        print(json_output.as_json(fields()), file=sys.__stdout__)
    else:
        _say(lines)


def _fail(as_json: bool, status: int, *problems: Problem) -> NoReturn:
    if as_json:
        print(json_output.as_json({}, problems))
    elif status == 2:
        print(InputError(*problems), file=sys.stderr)
    else:  # the fault has no place in the spec
        print(*(f"{each.message}\n  {Message('phrases.fix', fix=each.remedy)}" for each in problems), file=sys.stderr)
    sys.exit(status)


def _interrupt_again(ignored: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a finaliser, and the run would go on."""
    if ignored.exc_type is KeyboardInterrupt:
        threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(ignored)


def main() -> None:
    sys.unraisablehook = _interrupt_again
    os.environ.update(ONE_THREAD)
    # Imports make many objects and no garbage; collecting among them is a tenth of a short run.
    gc.set_threshold(100_000)
    sys.setswitchinterval(0.0005)  # a thread that is back from NumPy or Arrow should not wait long for Python
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console that lacks a script must not fail a finished run
    as_json = "--json" in sys.argv and "--help" not in sys.argv
    try:
        # Whatever a library prints must not spoil the JSON.
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            sys.exit(app(standalone_mode=not as_json))
    except InputError as error:
        _fail(as_json, 2, *error.problems)
    except BrokenTool as error:
        _fail(as_json, 1, error.problem)
    except BrokenExecutor:
        _fail(as_json, 1, Problem.of("worker_killed"))
    except OSError as error:
        file = error.filename2 or error.filename
        _fail(as_json, 1, Problem.of("file_failure", reason=f"{f'{file}: ' if file else ''}{error.strerror or error}"))
    except Exception as error:
        if not hasattr(error, "format_message"):  # the class of usage errors moves between releases of Typer
            raise
        _fail(as_json, 2, Problem.of("bad_usage", reason=error.format_message()))
    finally:
        gc.freeze()  # the process is ending, so nothing is gained by searching it for garbage
