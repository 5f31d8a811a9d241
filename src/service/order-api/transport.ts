import { isAxiosError, type AxiosInstance } from 'axios';
import axiosRetry from 'axios-retry';
import { Pool } from 'undici';
import type { Config } from '../config/config';
import { bareAxios } from './bare-axios';
import type { Call, Outcome } from './call';
import { CONNECTION_LOST, undiciAdapter } from './undici-adapter';

/** Carries calls to the Order API, and turns trouble on the way into outcomes. */
export class Transport {
  private readonly pools: [kept: Pool, fresh: Pool];
  private readonly http: AxiosInstance;

  constructor({ ORDER_API_URL: url, ORDER_API_TIMEOUT_MS: timeoutMs, ORDER_API_CA_FILE: ca }: Config) {
    // The call's deadline is the only clock. Connecting gives up a little later, just to free the socket.
    const options = { connect: { ca, timeout: timeoutMs + 1000 }, headersTimeout: 0, bodyTimeout: 0 };
    this.pools = [new Pool(url.origin, options), new Pool(url.origin, { ...options, pipelining: 0 })];

    this.http = bareAxios(undiciAdapter(...this.pools));
    // Its defaults would also resend after 429 and 5xx, which ERROR-4 forbids while the caller waits.
    axiosRetry(this.http, {
      retries: 1,
      retryCondition: ({ code, config }) =>
        code === CONNECTION_LOST && performance.now() < (config?.call?.deadlineAtMs ?? 0),
    });
  }

  async send(call: Call): Promise<Outcome> {
    try {
      return (await this.http.request<Outcome>({ url: call.request.path, call })).data;
    } catch (error) {
      if (!isAxiosError(error) || error.code !== CONNECTION_LOST) throw error;
      // Only the message is kept: the error holds the request, and the request holds the API key.
      return { kind: call.triesSent > 0 ? 'dropped' : 'refused', detail: error.message };
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.pools.map((pool) => pool.destroy()));
  }
}
