"""Every model's error in every scenario, and which model forecasts best."""

from typing import Any

from tourcast.core.messages import Message

View = dict[str, Any]


def league_view(scenarios: list[View], headline: str) -> View:
    """Empty unless several scenarios have errors. Only those that made real forecasts can name a best model."""
    errors = {
        view["name"]: {row["model"]: row["test"]["mae"] for row in view["scores"] if "mae" in row["test"]}
        for view in scenarios
    }
    scored = sorted((view for view in scenarios if errors[view["name"]]), key=lambda view: bool(view["caveats"]))
    if len(scored) < 2:
        return {"scenarios": [], "rows": [], "sentences": []}
    # Errors compare only where the test periods are the same.
    alike: dict[str, list[str]] = {}
    for view in scored:
        if not view["caveats"]:
            alike.setdefault(str(view["details"]["folds"]), []).append(view["name"])
    sentences = []
    for names in alike.values():
        ranked = sorted((error, model, name) for name in names for model, error in errors[name].items())
        (least, best, scenario), own = ranked[0], [error for error, model, _ in ranked if model == headline]
        if len({model for _, model, _ in ranked}) > 1:
            sentences.append(Message("report.league.best", model=best, scenario=scenario, scenarios=names))
            if own and own[0] > least > 0:
                sentences.append(Message("report.league.headline_behind", model=headline, by=own[0] / least - 1))
    models = dict.fromkeys(
        model for view in scored for model in sorted(errors[view["name"]], key=errors[view["name"]].__getitem__)
    )
    return {
        "scenarios": [{"name": view["name"], "is_forecast": not view["caveats"]} for view in scored],
        "rows": [[model, *(errors[view["name"]].get(model) for view in scored)] for model in models],
        "sentences": sentences if alike else [Message("report.league.no_forecasts")],
    }
