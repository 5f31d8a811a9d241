import type { Fields } from './json';
import type { Random } from './random';

const TYPES = ['book', 'food', 'gadget', 'other'];
const STATUSES = ['pending', 'fulfilled', 'cancelled'];
const NOUNS = ['Atlas', 'Lantern', 'Kettle', 'Almanac', 'Compass', 'Biscuit', 'Radio', 'Teapot', 'Globe'];
const DAY_MS = 86_400_000;

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

/**
 * One check's data. It is drawn alike for every check, so it hints at nothing, and from ranges so wide that
 * it tells whose request a call or a record belongs to.
 */
export class Data {
  readonly name: string;
  readonly type: string;
  readonly otherType: string;
  readonly inventory: number;
  readonly product: number;
  readonly count: number;
  readonly from: string;
  readonly to: string;
  readonly pageSize: number;
  readonly order: number;
  readonly unknownId: number;
  readonly token: string;

  constructor(readonly random: Random) {
    this.name = this.aName();
    this.type = random.pick(TYPES);
    this.otherType = random.pick(TYPES.filter((type) => type !== this.type));
    this.inventory = random.integer(2, 100);
    this.product = this.anId();
    this.count = random.integer(1, 60);
    // The range ends before any product that the simulator has of its own.
    this.from = addDays('1975-01-01', random.integer(0, 16_000));
    this.to = addDays(this.from, random.integer(30, 700));
    this.pageSize = random.integer(6, 40);
    this.order = this.anId();
    this.unknownId = this.anId();
    this.token = random.word(14);
  }

  /** Data for a further request, unrelated to this. */
  next(): Data {
    return new Data(this.random);
  }

  /** Fits in 32 bits: Core does not ask for more. */
  anId(): number {
    return this.random.integer(10_000_000, 2_000_000_000);
  }

  aName(): string {
    return `${this.random.pick(NOUNS)} ${this.random.word(8)}`;
  }

  /** A product that this data's search finds. */
  aProduct(fields: Fields = {}): Fields {
    return {
      id: this.anId(),
      name: this.aName(),
      type: this.type,
      inventory: this.random.integer(1, 101),
      createdOn: addDays(this.from, this.random.integer(1, 29)),
      ...fields,
    };
  }

  anOrder(fields: Fields = {}): Fields {
    const count = this.random.integer(1, 60);
    return { id: this.anId(), productid: this.anId(), count, status: this.random.pick(STATUSES), ...fields };
  }

  /** A valid value for each input that the BFF knows. */
  inputs(): Fields {
    const { name, type, inventory, count, pageSize } = this;
    const range = { 'from-date': this.from, 'to-date': this.to };
    return { name, type, inventory, count, pageSize, ...range, productid: this.product, id: this.unknownId };
  }
}
