"""Choosing the jobs that go in one send, and cutting up a batch that was refused."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Generic, NamedTuple

from app.workflows.lanes.scheduling.values import D, Grouping, Job

_BYTES_AROUND_CONTENT = 256
"""An estimate for a member's envelope. The sender leaves out whatever does not fit after all."""


class Group(NamedTuple, Generic[D]):
    jobs: list[Job[D]]
    """The jobs of one ordering key are neighbors here, and in order."""
    heads: int
    """How many of these jobs wait in the lane's line. The others are their followers."""
    is_full: bool
    send_by: float


def gather(line: Iterable[Job[D]], grouping: Grouping, max_jobs: int) -> Group[D]:
    """Return the longest run of jobs at the front of `line` that may share a send. Nothing is removed."""
    jobs: list[Job[D]] = []
    heads, size, send_by = 0, 0, math.inf
    for head in line:
        # Only a batch succeeds or fails as a whole. In any other send, a follower could overtake a refused job.
        for job in (head, *head.followers) if grouping.is_batch else (head,):
            if job.grouping is not grouping and job is not head:
                break
            size += job.size + _BYTES_AROUND_CONTENT
            max_jobs = min(max_jobs, job.max_company or max_jobs)
            if jobs and (job.grouping is not grouping or len(jobs) >= max_jobs or size > grouping.max_bytes):
                return Group(jobs, heads, True, send_by)
            jobs.append(job)
            heads += job is head
            send_by = min(send_by, job.send_by)
    return Group(jobs, heads, len(jobs) >= max_jobs, send_by)


def unchain(jobs: Sequence[Job[D]]) -> None:
    """Leave the followers that are not among `jobs` with the last job of their key that is."""
    for job, following in pairwise(jobs):
        if job.followers and job.followers[0] is following:
            job.followers, following.followers = (), job.followers[1:]


def halve(jobs: Sequence[Job[D]]) -> list[Job[D]]:
    """Limit the members of a refused batch to sends of half its size. Return them chained by key, as they were read."""
    heads: list[Job[D]] = []
    for job in jobs:
        job.max_company, job.send_by = (len(jobs) + 1) // 2, 0
        if job.key is not None and heads and heads[-1].key == job.key:
            heads[-1].followers, job.followers = [*heads[-1].followers, job, *job.followers], ()
        else:
            heads.append(job)
    return heads
