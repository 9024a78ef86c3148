"""Frames to walks and visits."""

from edgegait.tracking.tracker import Tracker

__all__ = ["Tracker"]
