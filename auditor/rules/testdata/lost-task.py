import asyncio


async def lost(jobs):
    asyncio.create_task(run())  # want "reference"
    asyncio.ensure_future(run())  # want "reference"
    loop = asyncio.get_running_loop()
    loop.create_task(run())  # want "reference"
    task = asyncio.create_task(run())  # want advice "reference"


async def kept(tasks):
    task = asyncio.create_task(run())
    tasks.add(task)
    await asyncio.create_task(run())
    async with asyncio.TaskGroup() as group:
        group.create_task(run())


async def loop_case(xs: list[int]) -> None:
    for x in xs:
        task = asyncio.create_task(g(x))  # want advice "is never awaited"
    await task


async def comp_case(xs: list[int]) -> None:
    [asyncio.create_task(g(x)) for x in xs]  # want "is never awaited"


async def list_case(xs: list[int]) -> None:
    tasks = [asyncio.create_task(g(x)) for x in xs]  # want advice "is never awaited"


async def underscore_case(xs: list[int]) -> None:
    _ = asyncio.create_task(g(xs))  # want advice "is never awaited"


async def append_case(xs: list[int]) -> None:
    tasks = []
    for x in xs:
        tasks.append(asyncio.create_task(g(x)))  # want advice "is never awaited"


async def gather_case() -> None:
    asyncio.gather(g(), h())  # want "is never awaited"


async def counted(jobs):
    tasks = [asyncio.create_task(job) for job in jobs]  # want advice "never awaited"
    return len(tasks)

from concurrent.futures import ThreadPoolExecutor

with ThreadPoolExecutor() as pool:
    pool.submit(upload)  # want advice "nothing reads"
    pool.submit(upload).result()
