import { Failure } from '../service/errors/failure';
import { KafkaConnection, type Leaders } from '../service/events/kafka-connection';
import type { Config } from '../service/platform/config/config';
import { describeError } from '../service/platform/observability/logger';
import { ok, problem, type Finding } from './finding';

interface Topic {
  leaders: Leaders;
  partitions: number;
}

async function ask(config: Config, address: string): Promise<Topic | Failure> {
  const connection = new KafkaConnection(config, address, () => undefined);
  try {
    return { leaders: await connection.open(), partitions: connection.partitionsInTopic };
  } catch (failure) {
    return failure as Failure;
  } finally {
    connection.close();
  }
}

function refusal(broker: string, { details }: Failure, topic: string, otherwise: string): Finding {
  const cause = describeError(details.cause);
  if (/does not host this topic/.test(cause))
    return problem(`The topic ${topic} does not exist.`, 'Create it, or check KAFKA_TOPIC.');
  if (/authoriz/i.test(cause))
    return problem(`${broker} refuses access: ${cause}`, `Allow this user to describe and write ${topic}.`);
  const mend = /SASL/i.test(cause) ? 'Check the KAFKA_SASL_ settings.' : otherwise;
  return problem(`${broker} cannot be used: ${cause}`, mend);
}

function leadership({ leaders, partitions }: Topic, topic: string): Finding {
  const led = new Set([...leaders.values()].flat());
  const orphans = [...Array(partitions).keys()].filter((partition) => !led.has(partition));
  if (orphans.length === 0) return ok(`Each of the ${partitions} partitions of ${topic} has a leader.`);
  const effect = led.size === 0 ? 'Every search fails.' : 'Searches use the others.';
  return problem(
    `Partition ${orphans.join(', ')} of ${topic} has no leader. ${effect}`,
    'Bring back the brokers that hold it.',
  );
}

/** It connects as the service does, and sends no record. */
export async function checkKafka(config: Config): Promise<Finding[]> {
  const { KAFKA_BOOTSTRAP_SERVERS: servers, KAFKA_TOPIC: name } = config;
  let topic: Topic | undefined;
  const check = async (role: string, address: string, mend: string): Promise<Finding> => {
    const answer = await ask(config, address);
    if (answer instanceof Failure) return refusal(`${role} ${address}`, answer, name, mend);
    topic ??= answer;
    return ok(`${role} ${address} answers.`);
  };

  const settings = 'Check KAFKA_BOOTSTRAP_SERVERS, KAFKA_TLS, KAFKA_CA_FILE and the KAFKA_SASL_ settings.';
  const findings = await Promise.all(servers.map((address) => check('The broker', address, settings)));
  if (topic) {
    const others = [...topic.leaders.keys()].filter((address) => !servers.includes(address));
    const advertised = 'Check that it runs, and that its advertised.listeners can be reached from here.';
    findings.push(leadership(topic, name));
    findings.push(...(await Promise.all(others.map((address) => check('The leader', address, advertised)))));
  }
  return [...new Map(findings.map((finding) => [finding.text, finding])).values()];
}
