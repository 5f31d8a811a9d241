import { Inject, Injectable } from '@nestjs/common';
import { Failure } from '../errors/failure';
import type { Caller } from '../platform/auth/caller';
import { CONFIG, type Config } from '../platform/config/config';
import type { Monitor, MonitorResponse } from './monitor';
import { MonitorStore } from './monitor.store';

/** MONITOR-2. None of the caller's headers is stored, so none can be shown (MONITOR-6). */
export interface MonitorView {
  request: { method: 'POST'; body: unknown; headers: [] };
  response?: MonitorResponse;
}

@Injectable()
export class MonitorsService {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly store: MonitorStore,
  ) {}

  /** 200 for any monitor that is found, pending or failed: the creation's own status is inside `response`. */
  async show(id: number, caller: Caller): Promise<MonitorView> {
    const monitor = await this.store.find(id);
    // Past retention, an unknown outcome is kept for the operator alone.
    const expired =
      (monitor?.ended_at_ms ?? Infinity) < this.store.nowMs() - this.config.MONITOR_RETENTION_MS;
    // Another subject's monitor looks exactly like one that does not exist.
    if (!monitor || expired || !mayRead(caller, monitor)) {
      throw new Failure('unknown-monitor', `There is no monitor ${id}. It may have ended and been removed.`);
    }
    const view: MonitorView = { request: { method: 'POST', body: JSON.parse(monitor.body), headers: [] } };
    return monitor.response ? { ...view, response: JSON.parse(monitor.response) as MonitorResponse } : view;
  }
}

/** ACCESS-2: one from before tokens were switched on or off stays readable by its id. */
function mayRead(caller: Caller, { subject }: Monitor): boolean {
  return subject === caller.subject || subject === '' || caller.subject === '';
}
