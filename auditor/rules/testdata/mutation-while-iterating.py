def changes(items, table, seen: set[int]):
    for item in items:
        if not item:
            items.remove(item)  # want "items"
    for index, item in enumerate(items):
        del items[index]  # want "items"
    for key in table.keys():
        table.pop(key)  # want "table"
    for key, value in table.items():
        table[key + "_old"] = value  # want advice "table"
    for number in seen:
        seen.add(number + 1)  # want "seen"
    for index in range(len(items)):
        if items[index]:
            items.pop(index)  # want "items"


class Pool:
    def prune(self):
        for job in self.jobs:
            self.jobs.remove(job)  # want "self.jobs"
            self.done.remove(job)


def quiet(items, table, queue):
    for item in items[:]:
        items.remove(item)
    for item in items:
        if item:
            items.remove(item)
            break
    for key in table:
        table[key] = 0
    for key in table:
        if key:
            del table[key]
            return
    for index in reversed(range(len(items))):
        del items[index]
    for node in queue:
        queue.extend(node.children)
    for item in items:
        print(item)
    else:
        items.clear()


def append_case(items: list[int]) -> None:
    for item in items:
        if item > 0:
            items.append(item * 2)  # want advice "runs over it"


class SetDiscardCase:
    def f(self) -> None:
        for s in self.sessions:
            if s.dead:
                self.sessions.discard(s)  # want "runs over it"


def dict_add_case(d: dict[str, int]) -> None:
    for k in d:
        d[k.lower()] = d[k]  # want advice "runs over it"


def dict_add2_case(d: dict[str, str]) -> None:
    for k, v in d.items():
        d[v] = k  # want advice "runs over it"


def comp_case(d: dict[str, str]) -> list:
    return [d.pop(k) for k in d if k]  # want "runs over it"


def quiet_cases(d: dict[str, int], xs: list[int]) -> None:
    for k, v in d.items():
        d[k] = v + 1
    for i, x in enumerate(xs):
        xs[i] = x * 2
    for k in sorted(d):
        del d[k]
    for i in range(len(xs) - 1, -1, -1):
        del xs[i]
    for k, vs in d.items():
        d[k].remove(1)


def bfs_cases(graph: dict[str, list[str]], start: str) -> list[str]:
    order = [start]
    for node in order:
        for n in graph[node]:
            if n not in order:
                order.append(n)
    return order


def drain(queue, message):
    for _ in range(len(queue)):
        queue.popleft()
    for name in message.headers:
        del message.headers[name]  # want advice "headers"


def keep(members: set[str]):
    for member in members:
        members.add(member)


def leaves_by_each_arm(jobs, loud):
    for job in jobs:
        jobs.remove(job)
        if loud:
            return job
        else:
            break


def leaves_only_sometimes(jobs, stop):
    for job in jobs:
        if job.done:
            jobs.remove(job)  # want "jobs"
            if not stop:
                continue
            break


class Shelf(set):
    def __iter__(self):
        return iter(list(super().__iter__()))


class Pile(set):
    pass


def runs_over_a_copy_of_its_own():
    shelf, pile = Shelf(), Pile()
    for book in shelf:
        shelf.discard(book)
    for book in pile:
        pile.discard(book)  # want "pile"


def allows_for_what_has_gone(jobs):
    removed = 0
    for i in range(len(jobs)):
        if jobs[i - removed].done:
            jobs.pop(i - removed)
            removed += 1
