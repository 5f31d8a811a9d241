"""Sends one record with each compression; everything else is the library's default.

Usage: producer.py LIBRARY ADDRESS TOPIC KEY VALUE COMPRESSION...
"""

import asyncio
import sys

library, address, topic, key, value, *compressions = sys.argv[1:]
record = {"key": key.encode(), "value": value.encode()}
headers = [("origin", b"test")]


def with_kafka_python(compression, headers=headers, **settings):
    from kafka import KafkaProducer

    producer = KafkaProducer(bootstrap_servers=address, compression_type=compression, **settings)
    producer.send(topic, headers=headers, **record).get(timeout=30)
    producer.close()


async def with_aiokafka(compression):
    from aiokafka import AIOKafkaProducer

    async with AIOKafkaProducer(bootstrap_servers=address, compression_type=compression) as producer:
        await producer.send_and_wait(topic, headers=headers, **record)


def as_old_client(version):
    return lambda compression: with_kafka_python(
        compression, headers=None, api_version=version, enable_idempotence=False, acks=1
    )


send = {
    "kafka-python": with_kafka_python,
    "format-0": as_old_client((0, 9)),
    "format-1": as_old_client((0, 10, 1)),
    "aiokafka": lambda compression: asyncio.run(with_aiokafka(compression)),
}[library]

for name in compressions:
    send(None if name == "none" else name)
