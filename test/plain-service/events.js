const { setTimeout: sleep } = require('node:timers/promises');
const { Kafka, logLevel, Partitioners } = require('kafkajs');
const { HttpError } = require('./errors');
const { brokers, publishTimeoutMs, topic } = require('./settings');

// Each retry of a connection goes to the next broker in the list.
const retry = { retries: brokers.length - 1, initialRetryTime: 10 };
const kafka = new Kafka({ brokers, retry, logLevel: logLevel.NOTHING });

let current;

function connect() {
  const producer = kafka.producer({
    createPartitioner: Partitioners.DefaultPartitioner,
    retry: { retries: 0 },
  });
  return { producer, connected: producer.connect() };
}

/** A producer that has failed may be stuck, so the next publication starts with a new one. */
function discard(connection) {
  if (current === connection) current = undefined;
  connection.producer.disconnect().catch(console.error);
}

async function deliver({ producer, connected }, message) {
  await connected;
  await producer.send({ topic, messages: [message], acks: -1 });
}

async function deadline() {
  await sleep(publishTimeoutMs);
  throw new Error('The broker did not answer in time.');
}

/** Resolves once the broker has acknowledged the product's record. */
async function publish({ id, name, inventory }) {
  const message = { value: JSON.stringify({ id, name, inventory }) };
  const connection = (current ??= connect());
  try {
    await Promise.race([deliver(connection, message), deadline()]);
  } catch {
    discard(connection);
    throw new HttpError(503, 'The search could not be recorded.');
  }
}

module.exports = { publish };
