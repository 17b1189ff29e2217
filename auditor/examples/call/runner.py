"""Loads one file, evaluates calls among its names, and writes a line of JSON for each to descriptor 3.

It runs on Python 3.7 and later, and imports only what costs nothing, since its start is most of a run's time.
"""

import _signal
import io
import os
import sys
from _json import encode_basestring_ascii

MAX_ITEMS, MAX_DEPTH, MAX_TEXT = 20_000, 30, 100_000
EXAMPLE = "<example>"
TOP_LEVEL_AWAIT = 0x2000 if sys.version_info >= (3, 8) else 0
CUT = {"kind": "cut"}
OTHER_SPELLINGS = {"true": True, "false": False, "null": None, "nil": None}


def to_json(data: object) -> str:
    if isinstance(data, str):
        return encode_basestring_ascii(data)
    if isinstance(data, dict):
        return "{" + ",".join(f'"{key}":{to_json(item)}' for key, item in data.items()) + "}"
    if isinstance(data, list):
        return "[" + ",".join(map(to_json, data)) + "]"
    return str(data).lower()


class Encoder:
    """Turns one value into the language-neutral form, up to a number of items."""

    def __init__(self) -> None:
        self.left = MAX_ITEMS

    def items(self, values: object, depth: int) -> list:
        found = []
        for item in values:
            if self.left <= 0:
                return [*found, CUT]
            found.append(self.encode(item, depth + 1))
        return found

    def pairs(self, mapping: dict, depth: int) -> list:
        return self.items((part for pair in mapping.items() for part in pair), depth)

    def encode(self, value: object, depth: int = 0) -> dict:
        self.left -= 1
        origin, name = type(value).__module__, type(value).__name__
        if origin == "numpy" and hasattr(value, "tolist"):
            return {**self.encode(value.tolist(), depth), "note": "iterator"}
        if value is None:
            return {"kind": "null"}
        if isinstance(value, bool):
            return {"kind": "bool", "text": str(value).lower()}
        if isinstance(value, int):
            return {"kind": "number", "text": int.__repr__(value)} if value.bit_length() < 14_000 else CUT
        if isinstance(value, float) or origin in ("decimal", "fractions"):
            return {"kind": "number", "text": repr(float(value))}
        if isinstance(value, (str, bytes, bytearray)):
            kind, text = ("string", value) if isinstance(value, str) else ("bytes", value.decode("latin-1"))
            return {"kind": kind, "text": text} if len(text) < MAX_TEXT else CUT
        if depth > MAX_DEPTH:
            return CUT
        if isinstance(value, dict):
            return {"kind": "map", "items": self.pairs(value, depth)}
        for types, kind in ((list, "list"), (tuple, "tuple"), ((set, frozenset), "set")):
            if isinstance(value, types):
                return {"kind": kind, "items": self.items(value, depth)}
        if hasattr(value, "__next__") or name in ("range", "deque", "dict_keys", "dict_values", "dict_items"):
            return {"kind": "list", "items": self.items(value, depth), "note": "iterator"}
        fields = vars(value) if hasattr(value, "__dataclass_fields__") and hasattr(value, "__dict__") else {}
        return {"kind": "object", "note": name, "text": repr(value)[:MAX_TEXT], "items": self.pairs(fields, depth)}


def is_denied(error: BaseException, files: list) -> bool:
    """Whether the error comes from what the sandbox lacks: a package, a file, the network, input or a variable."""
    if isinstance(error, KeyError) and files[-1].endswith(("<frozen os>", "/os.py")):
        return True
    for _ in range(10):
        if isinstance(error, (ImportError, EOFError)) or (isinstance(error, OSError) and error.errno):
            return True
        error = error and (error.__cause__ or error.__context__)
    return False


class Runner:
    def __init__(self, job: dict, channel: int) -> None:
        self.job, self.channel, self.path = job, channel, os.path.abspath(job["path"])
        self.names, self.scope, self.scope_number, self.loop = {}, {}, None, None
        self.printed = io.BytesIO()
        self.stdout = io.TextIOWrapper(self.printed, encoding="utf-8", errors="replace", write_through=True)

    def send(self, reply: dict) -> None:
        data = (to_json(reply) + "\n").encode()
        while data:
            data = data[os.write(self.channel, data):]

    def on_alarm(self, _: int, frame: object) -> None:
        reply = {"ended": "hung", "line": 0}
        while frame:
            if "importlib" in frame.f_code.co_filename:
                reply.update(ended="denied", message="an import takes too long")
            if frame.f_code.co_filename == self.path:
                reply["line"] = reply["line"] or frame.f_lineno or 0
            frame = frame.f_back
        self.send({**reply, "last": True})
        os._exit(0)

    def failure(self, error: BaseException) -> dict:
        files, line, trace = [EXAMPLE], 0, error.__traceback__
        while trace:
            file = trace.tb_frame.f_code.co_filename
            if trace.tb_frame.f_globals is not globals():
                files.append(file)
            line, trace = trace.tb_lineno if file == self.path else line, trace.tb_next
        inside, ended = files[-1] != EXAMPLE, "raised"
        if isinstance(error, MemoryError):
            return {"ended": "exhausted", "message": "runs out of memory", "line": line}
        if is_denied(error, files):
            ended = "denied"
        elif isinstance(error, (SyntaxError, NameError)) and not inside:
            ended = "unfit"
        elif isinstance(error, (TypeError, AttributeError)) and not inside:
            ended = "misfit"
        elif not self.names and (files[-1] != self.path or isinstance(error, SyntaxError)):
            ended = "denied"  # another module that wants settings, or a Python older than the code
        names = [kind.__name__ for kind in type(error).__mro__]
        return {"ended": ended, "errors": names, "message": str(error)[:2000], "line": line or 0}

    def load(self) -> dict:
        # The file's own folder leads, as for a script. A src folder is installed, so it follows the standard library.
        search, paths = [*map(os.path.abspath, self.job["search"])], [*filter(None, sys.path)]
        leading = [folder for folder in search[:1] if os.path.basename(folder) != "src"]
        at = next((i for i, path in enumerate(paths) if path.endswith("-packages")), len(paths))
        sys.path[:] = [*leading, *paths[:at], *search, *paths[at:]]
        sys.argv[:] = [self.path]
        name = self.job["module"]
        if name:
            __import__(name)
            module = sys.modules[name]
        else:
            name = os.path.basename(self.path).partition(".")[0]
            module = type(sys)(name if name not in sys.modules and self.job["search"] else name + "_")
            module.__file__ = self.path
            sys.modules[module.__name__] = module
            with open(self.path, encoding="utf-8") as file:
                exec(compile(file.read(), self.path, "exec"), vars(module))
        top = name.partition(".")[0]
        self.names = {**OTHER_SPELLINGS, top: sys.modules.get(top), name.rpartition(".")[2]: module, **vars(module)}
        return {"ended": "returned"}

    def awaited(self, value: object) -> object:
        if type(value).__name__ not in ("coroutine", "async_generator"):
            return value
        import asyncio

        async def drawn() -> list:
            return [item async for item in value]

        self.loop = self.loop or asyncio.new_event_loop()
        return self.awaited(self.loop.run_until_complete(value if hasattr(value, "send") else drawn()))

    def evaluate(self, code: str, statement: bool = False) -> object:
        try:
            compiled = compile(code, EXAMPLE, "eval", TOP_LEVEL_AWAIT)
        except SyntaxError:
            if not statement:
                raise
            compiled = None
        compiled = compiled or compile(code + "\n", EXAMPLE, "single", TOP_LEVEL_AWAIT)
        return self.awaited(eval(compiled, self.scope))

    def call(self, step: dict) -> dict:
        if step["scope"] != self.scope_number:
            self.scope, self.scope_number = dict(self.names), step["scope"]
        value = self.evaluate(step["code"], step["statement"])
        reply = {"ended": "returned"}
        if value is not None:
            self.scope["_"] = value
        if step["against"]:
            try:
                other = self.evaluate(step["against"])
            except Exception as error:
                return {**self.failure(error), "ended": "unfit"}
            try:
                reply["equal"] = bool(value == other)
            except Exception:  # arrays are equal element by element
                reply["equal"] = False
            reply["against"] = Encoder().encode(other)
        if step["statement"] and value is not None:
            reply["shown"] = repr(value)[:MAX_TEXT]
        if not step["discard"]:
            reply["value"] = Encoder().encode(value)
        return reply

    def attempt(self, work: object, *arguments: object) -> dict:
        self.printed.seek(0)
        self.printed.truncate()
        try:
            reply = work(*arguments)
        except BaseException as error:
            reply = self.failure(error)
        _signal.setitimer(_signal.ITIMER_REAL, 0)
        reply["printed"] = self.printed.getvalue()[:MAX_TEXT].decode(errors="replace")
        self.send(reply)
        return reply

    def run(self) -> None:
        sys.stdout = self.stdout
        if self.attempt(self.load)["ended"] != "returned":
            return
        for step in self.job["calls"]:
            _signal.signal(_signal.SIGALRM, self.on_alarm)
            _signal.setitimer(_signal.ITIMER_REAL, self.job["seconds"])
            self.attempt(self.call, step)


def main() -> None:
    channel = os.dup(3)
    os.close(3)
    # Decoding the job as an expression saves importing json, and with it re.
    job = eval(sys.stdin.buffer.readline() or "None", dict(OTHER_SPELLINGS))
    if job:
        Runner(job, channel).run()
    os._exit(0)


main()
