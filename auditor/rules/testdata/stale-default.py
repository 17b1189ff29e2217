import time
import uuid
from dataclasses import dataclass, field
from datetime import datetime


def stamp(when=datetime.now()):  # want "once"
    return when


def create(key: str = str(uuid.uuid4())):  # want "once"
    return key


@dataclass
class Event:
    at: float = time.time()  # want "once"
    seen: float = field(default_factory=time.time)


class Process:
    started = time.time()


def quiet(clock=time.time, make=lambda: time.time()):
    return clock(), make()

class Note(Base):
    made = Column(DateTime, default=datetime.now())  # want "evaluated once"
    changed = Column(DateTime, default=datetime.now)
