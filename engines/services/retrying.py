"""One request to a service, tried again for as long as that makes sense."""

from collections.abc import Awaitable, Callable

from engines.http.failures import FetchError, TimedOut, TooLarge, seconds_to_wait
from engines.listing import SearchFailed
from engines.services.answers import Answer, Busy, Spent, Throttled, quoting
from engines.services.pacing import LONGEST_WAIT, Gate, try_again

TRIES = 4
FIRST_WAIT = 1  # seconds, doubled after each try
FIRST_THROTTLED_WAIT = 5
FAILURES_IN_A_ROW = 5
REST = 600  # for a service that keeps failing, and does not say how long to wait

Check = Callable[[Answer], None]


async def with_retries(
    service: str, gate: Gate, send: Callable[[], Awaitable[Answer]], check: Check | None
) -> Answer:
    tries = 0
    async with gate.turns:
        while True:
            await gate.wait()
            try:
                answer = _checked(await send(), check)
            except FetchError as error:
                failure = _unanswered(service, error)
                tries += isinstance(error, TimedOut)  # a long wait is repeated once, not three times
            except Busy as busy:
                failure = busy
            except Spent as spent:
                gate.close(REST, str(spent))
                continue
            else:
                gate.failures = 0
                return answer
            tries += 1
            await _wait_or_give_up(gate, failure, tries)


def _checked(answer: Answer, check: Check | None) -> Answer:
    try:
        if check:
            check(answer)
        if not answer.ok:
            raise answer.failure()
    except Busy as busy:
        waits = [busy.wait, seconds_to_wait(answer.headers.get("Retry-After", ""))]
        busy.wait = max((wait for wait in waits if wait is not None), default=None)
        raise
    return answer


def _unanswered(service: str, error: FetchError) -> SearchFailed:
    if isinstance(error, TimedOut):
        return Busy(quoting(f"{service} timed out", error))
    if isinstance(error, TooLarge):
        return SearchFailed(quoting(f"The reply of {service} was not read", error))
    reason = quoting(f"{service} could not be asked", error)
    return Busy(reason) if error.retry else SearchFailed(reason, hopeless=True)


async def _wait_or_give_up(gate: Gate, failure: SearchFailed, tries: int) -> None:
    if not isinstance(failure, Busy):
        raise failure
    throttled = isinstance(failure, Throttled)
    wait = failure.wait
    if wait is None:
        wait = (FIRST_THROTTLED_WAIT if throttled else FIRST_WAIT) * 2 ** (tries - 1)
    if throttled or failure.wait is not None:
        gate.pause(wait, str(failure))
    elif tries < TRIES:
        await gate.back_off(wait)
    if tries < TRIES or wait > LONGEST_WAIT:
        return  # to the gate, which waits or refuses
    gate.failures += 1
    if not throttled and gate.failures < FAILURES_IN_A_ROW:
        raise failure
    gate.close(REST, f"{failure} {try_again(REST)}")
