/** A map that keeps only the keys that were set most recently. */
export class RecentMap<V> {
  private readonly entries = new Map<string, V>();

  constructor(private readonly maxSize: number) {}

  get(key: string): V | undefined {
    return this.entries.get(key);
  }

  set(key: string, value: V): void {
    this.entries.delete(key);
    this.entries.set(key, value);
    for (const oldest of this.entries.keys()) {
      if (this.entries.size <= this.maxSize) return;
      this.entries.delete(oldest);
    }
  }
}
