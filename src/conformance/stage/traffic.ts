import type { CapturedRecord } from '../../sandbox/kafka/capture-broker';
import type { Call } from '../../sandbox/order-api/simulator';
import { fieldsOf, parseJson } from '../json';
import { isAddedOperation } from '../spec/additions';
import { type Exchange, isCreation, keyOf } from './exchange';
import { ORDERS, SEARCH } from './request';

/** A service may ask after its dependency's health at any time (SAFE-6). */
const HEALTH_PROBE = /^\/$|health|ready|ping|status/i;

function isSameOperation({ request }: Exchange, call: Call): boolean {
  if (request.operation === SEARCH) return call.route === 'GET /products';
  if (request.operation === ORDERS) return call.route?.startsWith('GET /orders') ?? false;
  return request.operation === call.route;
}

function carriesDataOf({ request, reading: { input } }: Exchange, call: Call): boolean {
  const body = fieldsOf(call.body);
  if (call.route === 'POST /products') return body.name === input.name;
  if (call.route === 'POST /orders') return body.productid === input.productid;
  // Reads of orders have nothing to tell them apart, so they are sent one at a time.
  if (call.route !== 'GET /products') return true;
  return ['from-date', 'to-date'].every((name) => call.query[name] === request.query[name]);
}

function isUnderWay(exchange: Exchange): boolean {
  return exchange.endedAtMs === undefined;
}

/** Whether further attempts under the exchange's key are to be expected. */
function isUnfinished(exchange: Exchange): boolean {
  return isUnderWay(exchange) || (exchange.answer?.status === 202 && !exchange.monitor?.finalView);
}

function wasSent({ calls }: Exchange, id: string): boolean {
  return calls.some(({ answer }) => answer?.bodyText.includes(`"id":${id},`));
}

/** Tells which request each call and record belongs to, while many checks run side by side. */
export class Traffic {
  /** Oldest first. */
  readonly exchanges: Exchange[] = [];
  /** What no request accounts for, with the request that was sent last before it. */
  readonly unattributed: { after?: Exchange; call?: Call; record?: CapturedRecord }[] = [];
  private readonly owners = new WeakMap<Call, Exchange | undefined>();

  /** Files the call the first time that it is asked about. */
  ownerOf(call: Call): Exchange | undefined {
    if (this.owners.has(call)) return this.owners.get(call);
    const isProbe = !call.route && call.method !== 'POST' && HEALTH_PROBE.test(call.path);
    const owner = isProbe ? undefined : this.findOwner(call);
    this.owners.set(call, owner);
    if (owner) owner.calls.push(call);
    else if (!isProbe) this.unattributed.push({ after: this.exchanges.at(-1), call });
    return owner;
  }

  fileRecord(record: CapturedRecord): void {
    const searches = this.exchanges.filter(({ request }) => request.operation === SEARCH);
    const { id, name } = fieldsOf(parseJson(record.value));
    // A value in an envelope, or encoded twice, still has the product's id in it somewhere.
    const ids = typeof id === 'number' ? [String(id)] : (record.value?.toString().match(/\d{8,}/g) ?? []);
    const sources = searches.filter((search) => ids.slice(0, 20).some((one) => wasSent(search, one)));
    const owner =
      sources.findLast(isUnderWay) ??
      sources.at(-1) ??
      this.exchanges.findLast((one) => isCreation(one) && name && one.reading.input.name === name) ??
      searches.findLast((search) => isUnderWay(search) && search.calls.some(({ answer }) => answer));
    if (owner) owner.records.push(record);
    else this.unattributed.push({ after: this.exchanges.at(-1), record });
  }

  unattributedAfter(exchanges: readonly Exchange[]): Traffic['unattributed'] {
    return this.unattributed.filter(({ after }) => after && exchanges.includes(after));
  }

  private findOwner(call: Call): Exchange | undefined {
    // Requests set out one at a time, so a call with mangled data is from the one that has made none yet.
    const isFresh = (exchange: Exchange): boolean => isUnderWay(exchange) && exchange.calls.length === 0;
    // Nothing says which calls a team's operation makes. Its check runs alone, so it has all but others' retries.
    const key = keyOf(call);
    const keyed = this.exchanges.findLast(({ calls }) => key && calls.some((one) => keyOf(one) === key));
    const last = keyed ?? this.exchanges.at(-1);
    if (last?.reading.isAddition && isAddedOperation(last.request.operation)) return last;
    if (!call.route) {
      const redirected = this.exchanges.findLast(({ calls }) =>
        calls.some(({ answer }) => answer?.headers.location?.endsWith(call.path)),
      );
      return redirected ?? this.exchanges.findLast(isFresh);
    }
    const alike = this.exchanges.filter((exchange) => isSameOperation(exchange, call));
    const byData = alike.filter((exchange) => carriesDataOf(exchange, call));
    const hasKey = ({ calls: [first] }: Exchange): boolean => !!key && !!first && keyOf(first) === key;
    return (
      byData.findLast((exchange) => hasKey(exchange) && isUnfinished(exchange)) ??
      byData.findLast(isFresh) ??
      byData.findLast(hasKey) ??
      byData.at(-1) ??
      alike.findLast((exchange) => hasKey(exchange) && isUnfinished(exchange)) ??
      alike.findLast(isFresh) ??
      alike.findLast(hasKey) ??
      alike.findLast(isUnderWay)
    );
  }
}
