"""Keeps the enrolled walks' descriptors up to date, and answers who a walk is, alone or in the light of the day."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

import msgspec
import numpy as np

from edgegait.errors import EdgegaitError
from edgegait.gallery import cache
from edgegait.gallery.errors import StorageError
from edgegait.gallery.matcher import MOVED, Described, Matcher, Veto
from edgegait.gallery.mounts import Mounts
from edgegait.gallery.packing import body_in, body_text, stored_walk
from edgegait.gallery.records import Records
from edgegait.gallery.walks import EnrolledWalk, View
from edgegait.geometry import Body, Calibration, rules_out
from edgegait.recognition import Descriptor, Recogniser, Roster, default_recogniser
from edgegait.recognition.context import CameraView, DayContext
from edgegait.recognition.default import DefaultRecogniser
from edgegait.recognition.roster import DefaultRoster
from edgegait.types.camera import Camera
from edgegait.types.match import Match
from edgegait.types.walk import Direction, Walk

_RECENT_WALKS = 6  # by which a person's height is judged, since children grow

_Source = tuple[int, bytes, str]  # of a descriptor: the walk's id and digest, and the key of what described it


@dataclass(frozen=True)
class _Snapshot:
    """All that is worked out from one revision of the gallery, and one set of calibrations."""

    revision: str
    mounts: Mounts
    walks: Sequence[EnrolledWalk]
    descriptors: dict[_Source, bytes]
    matcher: Matcher
    bodies: dict[str, list[tuple[View, Body]]] = field(default_factory=dict)  # filled as people are asked about


class Matching:
    """Any thread may use it."""

    def __init__(self, records: Records, recogniser: Recogniser | None, keep_descriptors: bool) -> None:
        self._records, self._db = records, records.database
        self._recogniser = recogniser
        self._keep_descriptors = keep_descriptors
        self._mounts = Mounts()
        self._trusted: dict[str, float | None] = {}  # by camera: the mount that the owner has vouched for
        self._preparing = threading.Lock()
        self._snapshot: _Snapshot | None = None
        self._context = DayContext()

    @property
    def recogniser(self) -> Recogniser:
        if self._recogniser is None:
            self._recogniser = default_recogniser()
        return self._recogniser

    def calibrate(self, camera: str, calibration: Calibration | None, mounted_since: float | None = None) -> None:
        """Measure this camera's walks by `calibration`, stored ones too, unless they are from another mounting.

        A gallery that is in use describes its walks again first, and other threads are answered as before meanwhile.
        """
        with self._preparing:
            mounts, ready = self._mounts.with_camera(camera, calibration, mounted_since), None
            if self._snapshot is not None:
                with suppress(EdgegaitError):  # whoever next asks is told
                    ready = self._build(mounts, camera)
            with self._db.lock:
                self._mounts = mounts
                if ready:
                    self._adopt(ready)

    def version(self) -> tuple[str, Mounts]:
        """Changes whenever people, their walks or a calibration do."""
        return self._db.revision(), self._mounts

    def trust_mount(self, camera: Camera) -> None:
        """Take this camera's view, as it now hangs, to be much the one in which people were enrolled."""
        self._trusted[camera.name] = camera.mounted_since

    def calibrated(self, walk: Walk) -> Walk:
        """The walk with its camera's calibration, where that is true for it."""
        return self._mounts.calibrated(walk)

    def identify(self, walk: Walk) -> Match:
        """Who it is. Nothing is learnt from it, and nothing that `observe` has seen bears on it."""
        with self._current() as now:
            match = now.matcher.match(self.calibrated(walk), partial(self._veto, now))
            if match.outcome == "stranger" and self._before_a_move(now, walk):
                return Match("unsure", None, match.scores, MOVED, comparable=False)
            return match

    def observe(self, walk: Walk, at: float, direction: Direction | None = None) -> Match:
        """Who it is, as the door would answer at Unix time `at`. `direction` overrides the walk's.

        It uses what the last day's visits showed, and remembers this one, in memory alone.
        """
        return self.in_context(self.identify(walk), [walk], at, direction)

    def in_context(self, match: Match, walks: Sequence[Walk], at: float, direction: Direction | None = None) -> Match:
        """What the day makes of the answer to one visit's walks. A method whose scores are not odds gains nothing."""
        with self._current() as now:
            recogniser, roster = self.recogniser, now.matcher.roster(walks[0].camera.name)
            if not (match.scores and isinstance(recogniser, DefaultRecogniser) and isinstance(roster, DefaultRoster)):
                return match
            views = [
                CameraView(walk.camera.name, recogniser.describe(walk), now.matcher.descriptors(walk.camera.name))
                for walk in map(self.calibrated, walks)
                if self.can_name(walk)
            ]

            def is_possible(name: str) -> bool:
                return not any(self.rules_out(name, walk) for walk in walks)

            heading = direction or walks[0].direction
            return self._context.observe(recogniser, roster, match, views, at, heading, is_possible)

    def tell_presence(self, states: Mapping[str, str]) -> None:
        """Who is "home", "away" or "unknown" now. `observe` believes this over its own count."""
        with self._current():
            self._context.tell_presence(states)

    def can_name(self, walk: Walk) -> bool:
        """Whether the walk is sound enough for its scores to be joined with other evidence."""
        roster, data = self.roster(walk.camera.name), self.describe(self.calibrated(walk))
        return bool(data) and (not isinstance(roster, DefaultRoster) or roster.can_name(descriptor_in(data)))

    def comparable(self, name: str, walk: Walk) -> bool:
        """Whether the walk is good enough, and seen enough as that person's were, for a low score to mean anything."""
        with self._current() as now:
            theirs, has_moved = (
                now.matcher.descriptors(walk.camera.name).get(name),
                name in self._before_a_move(now, walk),
            )
        if not theirs or has_moved or not (data := self.describe(self.calibrated(walk))):
            return False
        return self.recogniser.roster({name: theirs}).match(descriptor_in(data)).comparable

    def roster(self, camera: str = "door") -> Roster:
        """The people as that camera's walks are compared with them."""
        with self._current() as now:
            return now.matcher.roster(camera)

    def prepare(self, camera: str = "door") -> None:
        """Do now what the next `identify` would have to. Other threads are answered as before meanwhile."""
        with self._preparing:
            if not self._is_current(self._db.revision()):
                ready = self._build(self._mounts, camera)
                with self._db.lock:
                    self._adopt(ready)
        self.roster(camera)

    def rules_out(self, name: str, walk: Walk) -> str | None:
        """Why the walk can't be that person's, going by height and stride."""
        with self._current() as now:
            veto = self._veto(now, name, self.calibrated(walk))
        return veto.reason if veto else None

    def bodies(self, name: str | None = None) -> dict[str, list[Body]]:
        """What each walk of everyone, or of one person, says of their body. People with no figures are left out."""
        return {who: [body for _, body in found] for who, found in self._bodies(name).items()}

    def measure(self, walks: Sequence[EnrolledWalk], keep: bool = True) -> dict[int, str | None]:
        """Each walk's body as JSON: by today's calibration where that is true for it, or as measured at the time."""
        mounts = self._mounts
        fresh = cache.cached(
            self._db,
            "body",
            {walk.id: key for walk in walks if (key := mounts.key(walk.view))},
            lambda walk: body_text(mounts.calibrated(stored_walk(self._records, walk)).body).encode(),
            keep and self._keep_descriptors,
        )
        return {walk.id: fresh[walk.id].decode() if walk.id in fresh else walk.body for walk in walks}

    def describe(self, walk: Walk) -> bytes:
        """The descriptor as it is cached; empty for a walk that this recogniser can't use."""
        try:
            descriptor = self.recogniser.describe(walk)
        except EdgegaitError:
            return b""
        return msgspec.msgpack.encode((descriptor.shape, descriptor.astype("<f4").tobytes()))

    def keep(self, walk_id: int, view: View, descriptor: bytes) -> None:
        """Cache a new walk's descriptor, in the transaction that stores the walk."""
        cache.store(self._db, "descriptor", walk_id, self._key(view, self._mounts), descriptor)

    def descriptors(self, walks: Sequence[EnrolledWalk]) -> dict[int, Descriptor]:
        """Of stored walks, by their ids. One that has gone, or that this recogniser can't use, is left out."""
        return self._unpacked(walks, self._describe_stored(walks, self._mounts), self._mounts)

    @contextmanager
    def _current(self) -> Iterator[_Snapshot]:
        """The door does not wait for someone's import, for a failing disk, or for a thread that is preparing."""
        with self._db.lock:
            if (known := self._snapshot) is not None and known.mounts is self._mounts:
                try:
                    will_do = self._preparing.locked() or self._is_current(self._db.revision(wait=False))
                except StorageError:
                    will_do = True
                if will_do:
                    yield known
                    return
            yield self._adopt(self._build(self._mounts))

    def _is_current(self, revision: str) -> bool:
        known = self._snapshot
        return known is not None and known.revision == revision and known.mounts is self._mounts

    def _build(self, mounts: Mounts, camera: str | None = None) -> _Snapshot:
        revision, walks = self._db.revision(), self._records.walks.enrolled()
        data = self._describe_stored(walks, mounts)
        found = self._unpacked(walks, data, mounts)
        if walks and not found:
            raise EdgegaitError("this method can use none of the enrolled walks")

        def read(walk_id: int) -> Walk:
            return mounts.calibrated(stored_walk(self._records, walk_id))

        described = [
            Described(walk.name, walk.view.camera, found[walk.id], walk.view.mounted_since, partial(read, walk.id))
            for walk in walks
            if walk.id in found
        ]
        matcher = Matcher(self.recogniser, described)
        if camera is not None:
            matcher.roster(camera)
        return _Snapshot(revision, mounts, walks, data, matcher)

    def _adopt(self, new: _Snapshot) -> _Snapshot:
        """A remembered visit may be that of someone now forgotten, or rest on a walk that has gone, so then all go."""
        if (old := self._snapshot) is not None:
            names = {(walk.id, walk.person): walk.name for walk in new.walks}
            if all((walk.id, walk.person) in names for walk in old.walks):
                self._context.rename({walk.name: names[walk.id, walk.person] for walk in old.walks})
            else:
                self._context = DayContext()
        self._snapshot = new
        return new

    def _before_a_move(self, now: _Snapshot, walk: Walk) -> set[str]:
        is_trusted = self._trusted.get(walk.camera.name) == walk.camera.mounted_since
        return set() if is_trusted else now.matcher.before_a_move(walk)

    def _unpacked(
        self, walks: Sequence[EnrolledWalk], data: Mapping[_Source, bytes], mounts: Mounts
    ) -> dict[int, Descriptor]:
        found = {walk.id: data.get((walk.id, walk.digest, self._key(walk.view, mounts))) for walk in walks}
        return {walk: descriptor_in(one) for walk, one in found.items() if one}

    def _describe_stored(self, walks: Sequence[EnrolledWalk], mounts: Mounts) -> dict[_Source, bytes]:
        names = {walk.id: (walk.id, walk.digest, self._key(walk.view, mounts)) for walk in walks}
        held = known.descriptors if (known := self._snapshot) else {}
        found = cache.cached(
            self._db,
            "descriptor",
            {walk: name[-1] for walk, name in names.items() if name not in held},
            lambda walk: self.describe(mounts.calibrated(stored_walk(self._records, walk))),
            self._keep_descriptors,
        )
        return {name: held[name] for name in names.values() if name in held} | {
            names[walk]: data for walk, data in found.items()
        }

    def _key(self, view: View, mounts: Mounts) -> str:
        return f"{self.recogniser.key} {mounts.key(view)}"

    def _veto(self, now: _Snapshot, name: str, walk: Walk) -> Veto | None:
        if walk.body is None:
            return None
        if name not in now.bodies:
            now.bodies[name] = self._bodies(name).get(name, [])
        # A recording may not have been this camera's, so what the door itself measured is believed first.
        at_a_door = [body for view, body in now.bodies[name] if view.mounted_since is not None]
        reason = rules_out(walk.body, (at_a_door or [body for _, body in now.bodies[name]])[-_RECENT_WALKS:])
        certain = bool(at_a_door) or walk.camera.mounted_since is None
        return Veto(f"{reason} than the enrolled person who walks most alike", certain) if reason else None

    def _bodies(self, name: str | None) -> dict[str, list[tuple[View, Body]]]:
        walks = self._records.walks.enrolled(name)
        texts, measured = self.measure(walks), defaultdict(list)
        for walk in walks:
            if body := body_in(texts.get(walk.id)):
                measured[walk.name].append((walk.view, body))
        return measured


def descriptor_in(data: bytes) -> Descriptor:
    shape, values = msgspec.msgpack.decode(data)
    return np.frombuffer(values, "<f4").reshape(shape)
