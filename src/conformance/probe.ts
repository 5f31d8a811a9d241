import { Data } from './data';
import { type Blame, type Noted, noted, type Sighting, Stopped } from './findings';
import { judgeExchange } from './oracle/judge-exchange';
import { noticeLoss } from './oracle/loss';
import { Random } from './random';
import type { Level } from './run-result';
import { readRequest } from './spec/read-request';
import type { Candidate } from './stage/candidate';
import { nowMs, pause } from './stage/clock';
import { Dependencies } from './stage/dependencies';
import type { Exchange } from './stage/exchange';
import type { Given } from './stage/given';
import { buildRequest, type Draft } from './stage/request';
import { send } from './stage/send';
import type { Stage } from './stage/stage';

export interface SendOptions {
  /** Other data than the check's own, from `probe.data.next()`. */
  data?: Data;
  /** A replica other than the one started last. */
  candidate?: Candidate;
  /** Sets out at once, beside the check's other requests. */
  together?: boolean;
  timeoutMs?: number;
  /** Keeps the exchange out of the check's evidence. */
  quiet?: boolean;
}

/** All that a check needs: its data, its requests, its hold on the dependencies, and its findings. */
export class Probe {
  readonly data: Data;
  readonly dependencies: Dependencies;
  readonly exchanges: Exchange[] = [];
  readonly findings: Noted[] = [];
  readonly notes: { atMs: number; lane: 'order-api' | 'kafka' | 'bff'; text: string }[] = [];

  constructor(
    readonly stage: Stage,
    /** With the seed, it decides the data. */
    label: string,
    readonly level: Level = 'core',
  ) {
    this.data = new Data(new Random(stage.setup.seed, `check ${label}`));
    this.dependencies = new Dependencies(stage);
  }

  given(given: Given, data = this.data): void {
    this.dependencies.given(given, data);
  }

  /** Sends a request, and holds all that comes of it to the specs and the core rules. */
  async send(draft: Draft, options: SendOptions = {}): Promise<Exchange> {
    const exchange = await this.sendUnjudged(draft, options);
    await noticeLoss(this, exchange);
    judgeExchange(this, exchange);
    return exchange;
  }

  /** For a request whose answer the core rules do not decide. */
  async sendUnjudged(draft: Draft, options: SendOptions = {}): Promise<Exchange> {
    const { data = this.data, candidate = this.stage.candidate, together = false, timeoutMs } = options;
    const operation = this.stage.setup.specs.bff[this.level].get(draft.to);
    const request = buildRequest(draft, operation, data.inputs());
    const reading = operation
      ? readRequest(operation, request)
      : { input: {}, unknown: [], mayRefuse: false };
    const conditions = { ...this.dependencies.conditions };
    const exchange: Exchange = { request, reading, conditions, sentAtMs: nowMs(), calls: [], records: [] };
    this.dependencies.expect(exchange, data);
    if (!options.quiet) this.exchanges.push(exchange);
    await send(this.stage, exchange, {
      url: candidate.url,
      held: this.dependencies.holds,
      together,
      timeoutMs,
    });
    return exchange;
  }

  pause(durationMs: number): Promise<void> {
    return pause(durationMs, this.stage.signal);
  }

  /** Puts a line into the check's timeline. */
  note(lane: 'order-api' | 'kafka' | 'bff', text: string): void {
    this.notes.push({ atMs: nowMs(), lane, text });
  }

  /** Notes a finding, once for each cause, and lets the check go on. */
  fail(blame: Blame, sighting: Sighting): void {
    const finding = noted(blame, sighting);
    if (!this.findings.some(({ cause }) => cause === finding.cause)) this.findings.push(finding);
  }

  stop(blame: Blame, sighting: Sighting): never {
    this.fail(blame, sighting);
    throw new Stopped();
  }
}
