import { type CapturedRecord, weightOf } from './captured-record';
import { Queue } from './queue';

const MAX_BYTES = 64 * 2 ** 20;

/** The newest records received, whatever became of them. */
export class Journal {
  private readonly entries = new Queue<CapturedRecord>();
  private bytes = 0;

  constructor(
    private readonly maxRecords: number,
    private readonly onForget: (record: CapturedRecord) => void,
  ) {}

  records(topic: string): CapturedRecord[] {
    return this.entries.toArray().filter((record) => record.topic === topic);
  }

  add(record: CapturedRecord): void {
    this.entries.push(record);
    this.bytes += weightOf(record);
    this.trimTo(this.maxRecords);
  }

  clear(): void {
    this.trimTo(0);
  }

  private trimTo(count: number): void {
    while (this.entries.length > count || this.bytes > MAX_BYTES) {
      const oldest = this.entries.shift();
      if (!oldest) return;
      this.bytes -= weightOf(oldest);
      this.onForget(oldest);
    }
  }
}
