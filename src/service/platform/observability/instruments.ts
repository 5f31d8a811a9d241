import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { FAILURES } from '../../errors/failures';

export interface Backlog {
  pending: number;
  oldestAgeMs: number;
  writable: boolean;
}

const PREFIX = 'product_bff_';
/** In seconds. */
const buckets = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10];

/** Every label has a few known values: none comes from a caller's text. */
export class Instruments {
  readonly registry = new Registry();
  private readonly registers = [this.registry];

  readonly requests = this.counter('requests_total', 'Answers sent', ['route', 'status', 'code']);
  readonly errors = this.counter('errors_total', 'Errors sent, on any route', ['code']);
  readonly requestSeconds = this.histogram('request_seconds', 'Time to answer', ['route']);
  readonly orderApiSeconds = this.histogram('order_api_seconds', 'Calls to the Order API', [
    'operation',
    'outcome',
  ]);
  readonly publishSeconds = this.histogram('publish_seconds', 'Publications to Kafka', ['outcome']);
  readonly monitorsEnded = this.counter('monitors_ended_total', 'Monitors ended here', ['status']);
  readonly unknownOutcomes = this.counter(
    'unknown_outcomes_total',
    'Creations that may or may not exist, and need a person',
  );
  private readonly pending = this.gauge('monitors_pending', 'Monitors that have not ended');
  private readonly oldest = this.gauge('monitors_oldest_seconds', 'Age of the oldest pending monitor');
  private readonly databaseUp = this.gauge('database_up', '1 if the database answered this scrape');
  private readonly databaseWritable = this.gauge(
    'database_writable',
    '0 while the database is down, read-only or full',
  );

  constructor(maxPendingMonitors: number) {
    collectDefaultMetrics({ register: this.registry });
    this.gauge('monitors_pending_limit', 'MAX_PENDING_MONITORS').set(maxPendingMonitors);
    // A series that starts at 1 shows no increase, and the first event is the one to alert on.
    for (const code of Object.keys(FAILURES)) this.errors.inc({ code }, 0);
    for (const status of [201, 400, 502, 504]) this.monitorsEnded.inc({ status }, 0);
  }

  async scrape(reading: Promise<Backlog> | undefined): Promise<string> {
    const backlog = await reading?.catch(() => undefined);
    this.databaseUp.set(backlog ? 1 : 0);
    this.databaseWritable.set(backlog?.writable ? 1 : 0);
    if (backlog) {
      this.pending.set(backlog.pending);
      this.oldest.set(backlog.oldestAgeMs / 1000);
    }
    return this.registry.metrics();
  }

  private counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: PREFIX + name, help, labelNames, registers: this.registers });
  }

  private gauge(name: string, help: string): Gauge {
    return new Gauge({ name: PREFIX + name, help, registers: this.registers });
  }

  private histogram(name: string, help: string, labelNames: string[]): Histogram {
    return new Histogram({ name: PREFIX + name, help, labelNames, registers: this.registers, buckets });
  }
}
