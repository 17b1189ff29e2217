def stuck(limit: int):
    index = 0
    while index < limit:  # want "index"
        print(index)


def moves(limit, items):
    index = 0
    while index < limit:
        index += 1
    while items:
        items.pop()
    while index < limit:
        if done():
            break


def skips_the_step(lines: list[str]):
    index = 0
    while index < len(lines):
        line = lines[index].strip()
        if line.startswith("#"):
            continue  # want "index as it was"
        index += 1


def steps_first(lines: list[str], source, limit):
    index = 0
    while index < len(lines):
        if not lines[index]:
            del lines[index]
            continue
        if source.read() == "":
            continue
        index += 1
    while index < limit:
        try:
            if lines[index]:
                continue
        finally:
            index += 1


def waits_for_another_thread(jobs, worker):
    index = 0
    while index < len(jobs):
        if not worker.ready:
            continue
        index += 1


def tries_again(link, size, cells):
    count = 0
    while count < size:
        try:
            chunk = link.recv(size)
        except TimeoutError:
            continue
        count += len(chunk)
    while count < len(cells):
        try:
            print(int(cells[count]))
        except ValueError:
            continue  # want "count as it was"
        count += 1


def waits_for_a_queue(queue, limit):
    taken = 0
    while taken < limit:
        if not queue:
            continue  # want advice "taken as it was"
        queue.pop()
        taken += 1


def waits_for_room(jobs, most):
    while most < len(jobs):  # want advice "most"
        time.sleep(1)
