import asyncio
import time
import uuid


def refund(order):  # want "made-up"
    # Pretend to reach the bank
    time.sleep(1)
    return {"status": "completed", "reference": str(uuid.uuid4())}


async def upload(file):  # want "made-up"
    """Simulates the transfer."""
    if not file:
        raise ValueError("no file")
    print("uploading", file)
    await asyncio.sleep(2)
    return True


def publish(post):  # want advice "made-up"
    time.sleep(1)
    return {"ok": True}


def settle():
    time.sleep(1)
    return True


def type_text(keyboard, text):
    # simulate a person's pace
    time.sleep(0.1)
    keyboard.write(text)
    return True


def reject_unknown(user):
    # simulate the cost of hashing
    time.sleep(0.2)
    return False


class FakeBank:
    def refund(self, order):
        # simulate the bank
        time.sleep(1)
        return True
