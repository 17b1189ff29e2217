import asyncio


async def load():
    return {}


async def stream():
    yield 1


class Store:
    async def flush(self):
        return True

    async def close(self):
        self.flush()  # want "awaited"
        if self.flush():  # want "awaited"
            await self.flush()


async def forgot(queue: asyncio.Queue):
    load()  # want "awaited"
    asyncio.sleep(1)  # want "awaited"
    queue.put(1)  # want "awaited"
    load()["key"]  # want "awaited"
    data = load()  # want "awaited"
    return data["key"]


async def returns_coroutine() -> dict:
    return load()  # want "awaited"


async def quiet():
    pending = load()
    await asyncio.gather(pending, load())
    load().close()
    async for _ in stream():
        await load()


def factory():
    return load()


async def main() -> None:
    await g()
if __name__ == "__main__":
    main()  # want "is not awaited"


class C:
    async def close(self) -> None:
        await g()


async def obj_case(c: C) -> None:
    c.close()  # want "is not awaited"


async def drain_case(w: asyncio.StreamWriter) -> None:
    w.write(b"")
    w.drain()  # want "is not awaited"


async def compare_case_n() -> int:
    return 1


async def compare_case() -> bool:
    v = compare_case_n()  # want "is not awaited"
    print(v)
    return v == 1


async def httpx_case() -> str:
    async with httpx.AsyncClient() as c:
        r = c.get("u")  # want "is not awaited"
        return r.text


async def quiet_cases_n() -> int:
    return 1


async def quiet_cases() -> list[int]:
    cs = [quiet_cases_n() for _ in range(3)]
    c = quiet_cases_n()
    t = asyncio.create_task(quiet_cases_n())
    t.add_done_callback(print)
    return await asyncio.gather(*cs, c, t)


def quiet_cases_g() -> int:
    return asyncio.run(quiet_cases_n())


async def connect():
    pass


def start():
    if _IS_SYNC:
        connect()

from fastapi import WebSocket


async def greet(socket: WebSocket):
    socket.send_text("hi")  # want "not awaited"
    show(socket.url_for("home"))


def source_of_both_forms():
    if True:  # the asynchronous form
        refuse()
    else:
        load()
