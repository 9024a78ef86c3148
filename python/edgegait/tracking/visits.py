"""People's tracklets become walks and visits."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

from edgegait._core import tracking as core
from edgegait.errors import Flaw, UnusableWalk
from edgegait.tracking import route
from edgegait.tracking.tracklet import Tracklet
from edgegait.tracking.vetting import shows_two, tracked_frames
from edgegait.types.camera import Zones
from edgegait.types.visit import Ending, Rejection, Visit
from edgegait.types.walk import Direction, Walk

MOST_TRACKLETS = 20  # kept in a visit; someone who paces about all day must not fill the memory
FEWEST_IN_ZONE = 3  # frames; feet that jump about must not stray into one
SHORTEST_LEG_SECONDS = 1.2
LEAST_TRAVEL = 0.25  # heights; less is a shuffle on the spot
UNLIKE_A_PERSON = -1.0  # mean log odds
COMES_BACK = 0.5  # of the way that they went, before someone who was leaving is arriving
GLIMPSE_SECONDS = 0.7
SHORTEST_CALL_SECONDS = 2.0  # from the first glimpse of someone at the door until they set off again
ENDINGS: dict[str, Ending] = {"gone": "left", "stayed": "stayed", "input ended": "input ended"}

WalkMaker = Callable[[Tracklet, Direction], Walk]


@dataclass(slots=True)
class _Progress:
    visit: Visit
    has_arrived: bool = False  # came too close to be seen whole, and has not walked since
    came: float = 0.0  # the longest approach so far, in heights
    went: float = 0.0  # and the longest departure


class Visits:
    """Everything is kept by the core's number for the person."""

    def __init__(self) -> None:
        self._open: dict[int, _Progress] = {}
        self._ids = count(1)

    def id_of(self, person: int) -> int | None:
        return self._open[person].visit.id if person in self._open else None

    def admit(self, person: int, tracklet: Tracklet, zones: Zones) -> Tracklet:
        """Open a visit if they are in the zones. Return the part of the tracklet that is in them."""
        fewest = 1
        if zones.watch or zones.ignore:
            tracklet, fewest = tracklet.take(route.in_zones(tracklet.feet, tracklet.size, zones)), FEWEST_IN_ZONE
        if person not in self._open and len(tracklet) >= fewest:
            for other in self._open.values():  # the likeliest companion now has a visit of their own
                other.visit = replace(other.visit, people=1)
            start, last_seen = float(tracklet.times[0]), float(tracklet.times[-1])
            direction = route.course(tracklet, zones.door).direction
            self._open[person] = _Progress(Visit(next(self._ids), start, last_seen, direction))
        return tracklet

    def report(
        self, person: int, why: str, last_seen: float, tracklet: Tracklet, zones: Zones, walk_of: WalkMaker
    ) -> Visit | None:
        """Take a tracklet that has ended, and return its visit if there is anything new to say of it."""
        if why == "joined":
            return self._join(person, tracklet, zones)
        tracklet = self.admit(person, tracklet, zones)
        if (progress := self._open.get(person)) is None:
            return None
        latest = self._add(progress, tracklet, zones, walk_of) if len(tracklet) else None
        last_seen = max(last_seen, progress.visit.last_seen, latest.end if latest else last_seen)
        progress.visit = replace(progress.visit, last_seen=last_seen)
        if why not in ENDINGS:
            return replace(progress.visit, latest=latest) if latest else None
        del self._open[person]
        ending = "reached the door" if why == "gone" and progress.has_arrived else ENDINGS[why]
        return replace(progress.visit, latest=latest, ending=ending)

    def _join(self, person: int, pair: Tracklet, zones: Zones) -> Visit | None:
        """Someone has come up behind a person who is waiting. Nothing is seen of their walk."""
        if not route.in_zones(pair.feet, pair.size, zones).all():
            return None
        time = float(pair.times[0])
        hidden = Rejection(time, time, "arriving", Flaw.HIDDEN)
        self._open[person] = _Progress(Visit(next(self._ids), time, time, "arriving", rejections=(hidden,)))
        return replace(self._open[person].visit, latest=hidden)

    def _add(
        self, progress: _Progress, tracklet: Tracklet, zones: Zones, walk_of: WalkMaker
    ) -> Walk | Rejection | None:
        """A shuffle on the spot adds nothing, nor does a stray blob or the last metre of an arrival."""
        visit = progress.visit
        is_first = not (visit.walks or visit.rejections)
        if not is_first and (
            route.travel(tracklet) < LEAST_TRAVEL
            or (tracklet.odds(core.PERSON).mean() < UNLIKE_A_PERSON and not tracklet.flagged(route.CUT).any())
            or (progress.has_arrived and route.ends_at_the_door(tracklet))
        ):
            return None
        heading, nearer = route.course(tracklet, zones.door)
        if heading == "leaving" and _was_stepping_out(visit, tracklet):
            progress.came = 0.0
        outcome: Walk | Rejection
        try:
            clean = tracked_frames(tracklet)
        except UnusableWalk as unusable:
            outcome = Rejection(float(tracklet.times[0]), float(tracklet.times[-1]), heading, unusable.flaw)
            visit = replace(visit, rejections=(*visit.rejections[1 - MOST_TRACKLETS :], outcome))
        else:
            if heading == "arriving" and (leg := route.last_leg(clean)).seconds_seen >= SHORTEST_LEG_SECONDS:
                clean = leg  # seen from one side, it compares with others that came another way
            outcome = walk_of(clean, heading)
            visit = replace(visit, walks=(*visit.walks[1 - MOST_TRACKLETS :], outcome))
        progress.has_arrived = heading == "arriving" and route.ends_at_the_door(tracklet)
        people = 2 if len(self._open) == 1 and shows_two(tracklet) else visit.people
        direction = heading if _decides(progress, heading, nearer) or is_first else visit.direction
        progress.visit = replace(visit, direction=direction, people=people)
        return outcome


def _was_stepping_out(visit: Visit, departure: Tracklet) -> bool:
    """Someone who steps out right in front of the camera grows in the picture for a moment, as if arriving."""
    was_a_glimpse = all(earlier.end - visit.start < GLIMPSE_SECONDS for earlier in visit.rejections)
    return not visit.walks and was_a_glimpse and bool(departure.times[0] - visit.start < SHORTEST_CALL_SECONDS)


def _decides(progress: _Progress, heading: Direction, nearer: float) -> bool:
    """Whether a new tracklet gives the visit its direction. A step the other way does not outweigh a whole walk."""
    if heading == "arriving":
        progress.came = max(progress.came, math.inf if progress.has_arrived else nearer)
    elif heading == "leaving":
        progress.went = max(progress.went, -nearer)
    is_an_arrival = progress.came > COMES_BACK * progress.went
    if heading == "leaving":
        return progress.visit.direction == "arriving" and not is_an_arrival
    return heading == "arriving" and is_an_arrival
