"""The handshake between device, edge and cloud, as a state machine (charging paper, 3.3)."""

from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import count
from typing import NamedTuple

import numpy as np

from simcore.arrays import Floats
from simcore.charging.engine.log import Log
from simcore.charging.engine.visits import Visit
from simcore.charging.settings.operation import Handshake
from simcore.streams import Streams


class State(IntEnum):
    NEW = 0
    REQUESTED = auto()
    ANONYMISED = auto()
    BOOKED = auto()
    CONFIRMED = auto()
    PRESENTED = auto()
    CHECKING = auto()
    ACCEPTED = auto()
    VERIFIED = auto()
    REJECTED = auto()
    REFUSED = auto()
    METERING = auto()
    READ = auto()
    BILLED = auto()
    SETTLED = auto()
    WITHDRAWN = auto()
    CANCELLED = auto()


class Message(NamedTuple):
    sender: str
    receiver: str
    text: str
    after: tuple[State, ...]


MESSAGES = {
    State.REQUESTED: Message("device", "edge", "request", (State.NEW,)),
    State.ANONYMISED: Message("edge", "cloud", "request under an anonymous id", (State.REQUESTED,)),
    State.BOOKED: Message("cloud", "edge", "booking and credential", (State.ANONYMISED,)),
    State.CONFIRMED: Message("edge", "device", "confirmation", (State.BOOKED,)),
    State.PRESENTED: Message("device", "edge", "credential", (State.CONFIRMED,)),
    State.CHECKING: Message("edge", "cloud", "credential to check", (State.PRESENTED,)),
    State.ACCEPTED: Message("cloud", "edge", "credential is good", (State.CHECKING,)),
    State.VERIFIED: Message("edge", "device", "admission", (State.ACCEPTED,)),
    State.REJECTED: Message("cloud", "edge", "credential is wrong or spent", (State.CHECKING,)),
    State.REFUSED: Message("edge", "device", "refusal", (State.REJECTED,)),
    State.METERING: Message("edge", "cloud", "meter started", (State.VERIFIED,)),
    State.READ: Message("edge", "cloud", "meter reading", (State.METERING,)),
    State.BILLED: Message("cloud", "edge", "bill", (State.READ,)),
    State.SETTLED: Message("edge", "device", "receipt", (State.BILLED,)),
    State.WITHDRAWN: Message("device", "edge", "withdrawal", (State.CONFIRMED, State.VERIFIED)),
    State.CANCELLED: Message("edge", "cloud", "cancellation", (State.WITHDRAWN,)),
}
"""By the state that each leads to."""


EXCHANGES = (
    (State.REQUESTED, State.ANONYMISED, State.BOOKED, State.CONFIRMED),
    (State.PRESENTED, State.CHECKING, State.ACCEPTED, State.VERIFIED),
    (State.PRESENTED, State.CHECKING, State.REJECTED, State.REFUSED),
    (State.METERING,),
    (State.READ, State.BILLED, State.SETTLED),
    (State.WITHDRAWN, State.CANCELLED),
)
"""Messages of which each is sent as soon as the one before it is received."""
_BOOK, _ACCEPT, _REJECT, _START, _SETTLE, _CANCEL = range(len(EXCHANGES))


@dataclass(slots=True)
class _Session:
    credential: int
    """Also its anonymous id: the cloud never learns the vehicle's name."""
    state: State = State.NEW
    time_s: float = 0.0


class Protocol:
    """Every visit's handshake. Each step returns when its last message has been dealt with."""

    def __init__(self, settings: Handshake, streams: Streams, log: Log) -> None:
        self._settings, self._streams, self._log = settings, streams, log
        near_s = (settings.device_edge_ms + settings.processing_ms) / 1000
        far_s = (settings.edge_cloud_ms + settings.processing_ms) / 1000
        self.round_trip_s = 2 * (near_s + far_s)
        self._latencies_s = [
            [near_s if "device" in MESSAGES[state][:2] else far_s for state in states]
            for states in EXCHANGES
        ]
        self._sessions: dict[Visit, _Session] = {}
        self._unspent: dict[int, Visit] = {}
        self._last_shown: dict[str, int] = {}
        self._luck: dict[str, np.random.Generator] = {}
        self._serial = count(1)

    def book(self, visit: Visit, now_s: float) -> float:
        # Multiplying by an odd number shuffles 32-bit numbers and repeats none.
        session = self._sessions[visit] = _Session(next(self._serial) * 2_654_435_761 % 2**32)
        self._unspent[session.credential] = visit
        return self._send(visit, now_s, _BOOK)

    def credential_shown(self, visit: Visit) -> int:
        """Its own, or by bad luck its last one, which is spent, or else a wrong one."""
        name, own = visit.request.name, self._sessions[visit].credential
        if share := self._settings.bad_credential_share:
            if name not in self._luck:
                self._luck[name] = self._streams.of("credentials", name)
            if self._luck[name].random() < share:
                return self._last_shown.get(name, own ^ 1)
            self._last_shown[name] = own
        return own

    def verify(self, visit: Visit, credential: int, now_s: float) -> tuple[bool, float]:
        """A credential opens its own booking, once."""
        good = self._unspent.get(credential) is visit
        self._unspent.pop(self._sessions[visit].credential, None)
        return good, self._send(visit, now_s, _ACCEPT if good else _REJECT)

    def start_metering(self, visit: Visit, now_s: float) -> None:
        self._send(visit, now_s, _START)

    def end(self, visit: Visit, now_s: float) -> None:
        session = self._sessions[visit]
        self._unspent.pop(session.credential, None)
        if session.state == State.METERING:
            self._send(visit, now_s, _SETTLE)
        elif session.state != State.REFUSED:
            self._send(visit, now_s, _CANCEL)
        del self._sessions[visit]

    def messages(self) -> Floats:
        """The exchanges so far, spelt out as rows of visit, id, state, sent and received."""
        visit, credential, exchange, start_s = self._log.exchanges.table().T
        steps = np.zeros((2, len(EXCHANGES), max(map(len, EXCHANGES))))
        for number, states in enumerate(EXCHANGES):
            steps[:, number, : len(states)] = states, self._latencies_s[number]
        state, latency_s = steps[:, exchange.astype(int)]
        times_s = np.cumsum(np.column_stack([start_s, latency_s]), axis=1)
        row, step = np.nonzero(state)
        sent_s, received_s = times_s[row, step], times_s[row, step + 1]
        return np.column_stack([visit[row], credential[row], state[row, step], sent_s, received_s])

    def _send(self, visit: Visit, now_s: float, exchange: int) -> float:
        session, states = self._sessions[visit], EXCHANGES[exchange]
        if session.state not in (first := MESSAGES[states[0]]).after:
            raise ValueError(f"{first.text!r} cannot follow the state {session.state.name}")
        time_s = now_s if now_s > session.time_s else session.time_s
        self._log.exchanges.add(visit.index, session.credential, exchange, time_s)
        for latency_s in self._latencies_s[exchange]:
            time_s += latency_s
        session.state, session.time_s = states[-1], time_s
        return time_s
