import { Partition } from './partition';
import { ERROR } from './wire/errors';

const MAX_TOPICS = 1000;
const MAX_PARTITIONS = 100;

export class Topics {
  private readonly byName = new Map<string, Partition[]>();

  constructor(private readonly reportLimit: (name: string) => void) {}

  names(): string[] {
    return [...this.byName.keys()];
  }

  partitions(topic: string): readonly Partition[] | undefined {
    return this.byName.get(topic);
  }

  partition(topic: string, index: number): Partition | undefined {
    return this.byName.get(topic)?.[index];
  }

  /** Gives Kafka's error code for the attempt. */
  create(name: string, partitionCount = 1, validateOnly = false): number {
    if (!/^(?!\.\.?$)[\w.-]{1,249}$/.test(name)) return ERROR.invalidTopic;
    if (this.byName.has(name)) return ERROR.topicAlreadyExists;
    if (partitionCount < 1) return ERROR.invalidPartitions;
    if (this.byName.size >= MAX_TOPICS || partitionCount > MAX_PARTITIONS) {
      this.reportLimit(`Over ${MAX_TOPICS} topics, or over ${MAX_PARTITIONS} partitions in one`);
      return ERROR.policyViolation;
    }
    const partitions = Array.from({ length: partitionCount }, () => new Partition());
    if (!validateOnly) this.byName.set(name, partitions);
    return ERROR.none;
  }
}
