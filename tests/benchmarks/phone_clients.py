"""Simulated phones. Usage: phone_clients.py JOIN_URL CLIENT_COUNT ROLL_COUNT

Prints, as JSON, the outcomes of each team with the monotonic time at which each was entered.
"""

import asyncio
import json
import random
import sys
from contextlib import suppress
from secrets import token_hex
from time import monotonic

import aiohttp

_JOIN_SECONDS = 6


async def run_client(url, name, start_time, roll_count):
    """Join, and then enter a roll each second. Like the page, have one request open at a time."""
    base_url, code = url.split("#")
    rng = random.Random(name)
    phase = rng.random()
    rolls = [
        (start_time + phase + index, rng.randint(1, 6) + rng.randint(1, 6)) for index in range(roll_count)
    ]
    await asyncio.sleep(rng.random() * (_JOIN_SECONDS - 2))
    async with aiohttp.ClientSession(base_url, raise_for_status=True) as session:
        async with session.post(
            "/api/join", json={"code": code, "name": name, "nonce": token_hex(16)}
        ) as reply:
            headers = {"Authorization": f"Bearer {(await reply.json())['token']}"}
        saved_count = 0
        while saved_count < roll_count:
            await asyncio.sleep(rolls[saved_count][0] - monotonic())
            operations = [
                {"sequence": sequence, "new": {"text": str(outcome)}}
                for sequence, (time, outcome) in enumerate(rolls[saved_count:][:25], saved_count + 1)
                if time <= monotonic()
            ]
            with suppress(aiohttp.ClientConnectionError):  # the server closes idle connections
                async with session.post(
                    "/api/sync", json={"operations": operations}, headers=headers
                ) as reply:
                    saved_count = (await reply.json())["sequence"]
    return name, rolls


async def run_clients(url, client_count, roll_count):
    start_time = monotonic() + _JOIN_SECONDS
    clients = (run_client(url, f"Table {number}", start_time, roll_count) for number in range(client_count))
    return dict(await asyncio.gather(*clients))


if __name__ == "__main__":
    print(json.dumps(asyncio.run(run_clients(sys.argv[1], *map(int, sys.argv[2:])))))
