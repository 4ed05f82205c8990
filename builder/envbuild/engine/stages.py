"""Shows a build as a few named stages. The engine's own steps go to the log."""

from envbuild.core.progress import Progress
from envbuild.render.steps import Recipe


class Stages:
    def __init__(self, recipe: Recipe, progress: Progress) -> None:
        self._progress = progress
        self._count = len({step.stage for step in recipe.steps if step.stage})
        self._shown: set[str] = set()

    def enter(self, stage: str | None, step: str) -> None:
        """Log a step, and show its stage the first time. BuildKit may interleave the steps of several stages."""
        if stage and stage not in self._shown:
            self._shown.add(stage)
            self._progress.step(f"  [{len(self._shown)}/{self._count}] {stage}")
        self._progress.output(step)
