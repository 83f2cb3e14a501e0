"""Run a batch: skip what is finished, hand the rest to the workers, and keep what they make."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from posewright import __version__
from posewright.apps.batch.index import index_data, index_page
from posewright.apps.batch.job import MOST_PAIRS, Job, expand, labels
from posewright.apps.batch.parcels import Parcel, pack_character, pack_common, pack_source
from posewright.apps.batch.results import PREVIEW, Finding, Outcome, Pair
from posewright.apps.batch.store import INDEX_DATA, INDEX_PAGE, RESERVED, Store
from posewright.apps.batch.work import Order, Product, refused
from posewright.apps.batch.workers import Workers
from posewright.core.errors import PosewrightError
from posewright.sources.characters import CHARACTER_SUFFIXES
from posewright.sources.names import SOURCE_SUFFIXES, split_animation

_QUEUED_EACH = 4  # Pairs in hand for each worker: enough that none idles, and few enough to bound the memory
_KEPT = "was not written by this batch, or has been changed since, so it is kept; move it, or add --force to replace it"


@dataclass(frozen=True)
class _Task:
    pair: Pair
    suffixes: tuple[str, ...]  # Those that are missing


class Batch:
    def __init__(self, job: Job, base: Path) -> None:
        """base: the folder that the job's sources and characters are named from."""
        job.check()
        self.job, self.store = job, Store(Path(job.output))
        sources = expand(job.sources, base, SOURCE_SUFFIXES, self.store.wrote)
        characters = expand(job.characters, base, CHARACTER_SUFFIXES, self.store.wrote)
        if len(sources) * len(characters) > MOST_PAIRS:
            raise PosewrightError(f"the batch has over {MOST_PAIRS:,} pairs of source and character; split it")
        labelled = list(zip(sources, labels(sources), strict=True))
        self.outcomes = {
            Pair(source, character, stem, folder): Outcome("waiting")
            for character, folder in zip(characters, labels(characters, RESERVED), strict=True)
            for source, stem in labelled
        }
        self.made = self.skipped = 0
        self._base = base
        self._digests: dict[tuple[bool, str], str | PosewrightError] = {}
        inputs = [Path(split_animation(name)[0]) for name in (*sources, *characters)]
        self._common = {option: pack_common(option, name) for option, name in job.common.items()}
        self._common_digests = [parcel.digest() for parcel in self._common.values()]
        inputs += [path for parcel in self._common.values() for path in parcel.paths(None)]
        for is_source, names in ((True, sources), (False, characters)):
            for name in names:
                with suppress(PosewrightError):  # Its pairs will say why.
                    inputs += self._pack(name, is_source).paths(job.clips)
        self._refuse_overwriting(set(map(os.path.realpath, inputs)))

    def run(self, hire: Callable[[], Workers], force: bool, told: Callable[[Pair, Outcome], None]) -> None:
        """hire: called only if there is work. told: of each pair's outcome.

        force: also make what is finished, and replace files that the batch did not write.
        """
        self.store.open()
        self._told, self._force = told, force
        try:
            if tasks := [task for pair in self.outcomes for task in self._unfinished(pair)]:
                workers = hire()
                try:
                    self._work(tasks, workers)
                finally:
                    workers.close()
        finally:
            shown = {self._shown(pair): outcome for pair, outcome in self.outcomes.items()}
            self.store.write(self.store.folder / INDEX_DATA, index_data(shown))
            self.store.write(self.store.folder / INDEX_PAGE, index_page(shown))

    def _shown(self, pair: Pair) -> Pair:
        return replace(pair, **{key: self._private(pair, getattr(pair, key)) for key in ("source", "character")})

    def _private(self, pair: Pair, text: str) -> str:
        """The text without this machine's absolute paths, since the output folder is made to be shared."""
        named = (pair.source, pair.character, self.job.clips or "", *self.job.common.values(), self.job.output)
        folders = [self._base.absolute(), Path.cwd(), *(Path(split_animation(name)[0]).parent for name in named)]
        folders.sort(key=lambda folder: len(folder.parts), reverse=True)
        for folder in folders:
            if folder.is_absolute() and folder.name:
                text = text.replace(f"{folder}{os.sep}", "")
        return text

    def _refuse_overwriting(self, inputs: set[str]) -> None:
        folders = {
            label: os.path.realpath(self.store.folder / label) for label in {p.character_label for p in self.outcomes}
        }
        for pair in self.outcomes:
            for suffix in self.job.suffixes:
                if f"{folders[pair.character_label]}{os.sep}{pair.source_label}{suffix}" in inputs:
                    path = self.store.folder / pair.path(suffix)
                    raise PosewrightError(f"{path} is an input, and would be written over; choose another folder")

    def _pack(self, name: str, is_source: bool) -> Parcel:
        """Its digest is noted each time, for the file may change while the batch runs."""
        try:
            parcel = pack_source(name, self.job.clips) if is_source else pack_character(name)
        except PosewrightError as error:
            self._digests[is_source, name] = error
            raise
        self._digests[is_source, name] = parcel.digest()
        return parcel

    def _recipe(self, pair: Pair) -> str:
        digests = list(self._common_digests)
        for key in ((True, pair.source), (False, pair.character)):
            if isinstance(digest := self._digests[key], PosewrightError):
                raise PosewrightError(str(digest))
            digests.append(digest)
        return hashlib.sha256(msgspec.json.encode([__version__, self.job.settings, digests])).hexdigest()

    def _unfinished(self, pair: Pair) -> Iterator[_Task]:
        try:
            recipe = self._recipe(pair)
        except PosewrightError as error:
            self._keep(pair, "", refused(str(error)))
            return
        record = None if self._force else self.store.finished(pair, recipe)
        missing = tuple(suffix for suffix in self.job.suffixes if not record or suffix not in record.hashes)
        if record and not missing and PREVIEW in record.hashes:
            self.skipped += 1
            self._settle(pair, replace(record.outcome, suffixes=self.job.suffixes))
        else:
            yield _Task(pair, missing)

    def _work(self, tasks: list[_Task], workers: Workers) -> None:
        unloaded = list(dict.fromkeys(task.pair.character for task in tasks))
        bodies: dict[str, Any] = {}
        in_hand: dict[Any, tuple[Pair, str]] = {}

        def collect() -> None:
            for future, product in workers.first_done(list(in_hand)).items():
                self._keep(*in_hand.pop(future), product)

        for task in tasks:
            while next(iter(bodies), task.pair.character) != task.pair.character:
                del bodies[next(iter(bodies))]  # Tasks come character by character, and this one's are all given out.
            while unloaded and len(bodies) < max(workers.width(), 1):  # The next few are rigged side by side.
                name = unloaded.pop(0)
                bodies[name] = self._loading(name, workers)
            try:
                source = self._pack(task.pair.source, True)
                recipe = self._recipe(task.pair)
            except PosewrightError as error:
                self._keep(task.pair, "", refused(str(error)))
                continue
            order = Order(source.name, self.job.clips, self.job.settings, task.suffixes, **self.job.common)
            in_hand[workers.make(bodies[task.pair.character], source, order, self._common)] = task.pair, recipe
            while len(in_hand) >= _QUEUED_EACH * max(workers.width(), 1):
                collect()
        while in_hand:
            collect()

    def _loading(self, character: str, workers: Workers) -> Any:
        try:
            return workers.load(self._pack(character, False), self.job.settings)
        except PosewrightError:  # It has gone since the batch began. Each of its pairs now says so.
            return None

    def _keep(self, pair: Pair, recipe: str, product: Product) -> None:
        product = product.reworded(partial(self._private, pair))
        outcome = product.outcome
        if product.files:
            try:
                theirs = self.store.keep(pair, recipe, outcome, product.files, self._force)
            except PosewrightError as error:
                self._keep(pair, recipe, refused(str(error)))
                return
            self.made += any(kind not in theirs for kind in product.files.keys() - {PREVIEW}) or not theirs
            refusals = product.refusals | {kind: f"{pair.path(kind)} {_KEPT}" for kind in theirs}
            errors = tuple(Finding("error", why) for why in refusals.values())
            made = tuple(suffix for suffix in self.job.suffixes if suffix not in refusals)
            status = "error" if errors else outcome.status
            outcome = replace(outcome, status=status, findings=errors + outcome.findings, suffixes=made)
        self._settle(pair, outcome)

    def _settle(self, pair: Pair, outcome: Outcome) -> None:
        self.outcomes[pair] = outcome
        self._told(pair, outcome)
