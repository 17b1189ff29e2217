import contextlib


def swallowed(items):
    try:
        run()
    except Exception:  # want "every error"
        pass
    for item in items:
        try:
            run(item)
        except (ValueError, BaseException):  # want "every error"
            continue
    try:
        run()
    except Exception:  # want "every error"
        return None
    with contextlib.suppress(Exception):  # want "every error"
        run()


def best_effort(link):
    try:
        link.close()
    except Exception:  # want "every error"
        pass


def handled(log):
    try:
        run()
    except FileNotFoundError:
        pass
    try:
        run()
    except Exception:
        log.exception("failed")
    try:
        run()
    except Exception as error:
        return error


def return_case(p: str) -> dict:
    try:
        return json.loads(p)
    except Exception:  # want "without a trace"
        return {}


def return_call_case(p: str) -> set:
    try:
        return set(p)
    except Exception as e:  # want "without a trace"
        return set()


def print_case(p: str) -> None:
    try:
        g()
    except Exception:  # want "without a trace"
        time.sleep(1)


def save(p: str) -> None:
    try:
        with open("a", "w") as fh:
            fh.write(p)
    except OSError:  # want "without a trace"
        pass


def quiet_cases(p: str) -> int:
    try:
        os.remove(p)
    except FileNotFoundError:
        pass
    with contextlib.suppress(KeyError):
        del d[p]
    try:
        g()
    except Exception as e:
        raise RuntimeError from e
    try:
        return int(p)
    except ValueError:
        return 0

try:
    migrate()
except Exception:  # want "dropped"
    print("something went wrong")
