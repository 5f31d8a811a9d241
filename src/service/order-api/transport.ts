import { Inject, Injectable } from '@nestjs/common';
import axios, {
  AxiosError,
  isAxiosError,
  type AxiosInstance,
  type AxiosRequestConfig,
  type RawAxiosRequestHeaders,
} from 'axios';
import axiosRetry from 'axios-retry';
import type { Agent } from 'undici';
import { CONFIG, type Config } from '../platform/config/config';
import { LARGE_BYTES, type HoldBytes } from '../platform/http/answer-bytes';
import { OneAtATime } from '../platform/time/one-at-a-time';
import { connections } from './connections';
import type { Reply, Trouble } from './reply';
import { retryAfterSeconds } from './retry-after';
import { NO_ROOM, NOT_HTTP, TOO_LARGE, undiciAdapter } from './undici-adapter';

declare module 'axios' {
  interface AxiosRequestConfig {
    /** This is a resend, and the try before it may have arrived. */
    sentBefore?: boolean;
  }
}

export interface CreationLimits {
  /** How long the call stays open. */
  patienceMs: number;
  /** How long a caller waits. After that, only its monitor sends it again. */
  resendForMs: number;
  signal: AbortSignal;
}

const MAX_ANSWER_BYTES = 16 * 1024 * 1024;

const KINDS: Record<string, Trouble['kind']> = {
  [AxiosError.ETIMEDOUT]: 'timed-out',
  [TOO_LARGE]: 'too-large',
  [NOT_HTTP]: 'not-http',
  [NO_ROOM]: 'no-room',
};

/** A connection refused or dropped: the only troubles after which a call may be sent again (ERROR-4). */
const connectionLost = ({ code }: AxiosError): boolean => code === AxiosError.ERR_NETWORK;

/** Carries calls to the Order API. Trouble on the way is returned, since its meaning depends on who asked. */
@Injectable()
export class Transport {
  /** Add your interceptors here. */
  readonly http: AxiosInstance;
  private readonly largeAnswers = new OneAtATime();
  private readonly kept: Agent;
  private readonly fresh: Agent;

  constructor(@Inject(CONFIG) private readonly config: Config) {
    const { ORDER_API_URL: url, ORDER_API_CA_FILE: ca } = config;
    this.kept = connections(ca, { kept: true });
    this.fresh = connections(ca, { kept: false });

    this.http = axios.create({
      adapter: undiciAdapter,
      dispatcher: this.kept,
      baseURL: url.href.replace(/[/?#]+$/, ''),
      timeout: config.ORDER_API_TIMEOUT_MS,
      maxContentLength: MAX_ANSWER_BYTES,
      // Bytes, since axios would hand over broken JSON as a string, and round large integers (EXACT-2).
      responseType: 'arraybuffer',
      validateStatus: null,
    });
    // The resend gets what is left of the timeout, and a new connection, since all kept ones may be stale (SAFE-5).
    axiosRetry(this.http, {
      retries: 1,
      retryCondition: connectionLost,
      onRetry: (_count, error, request) => {
        request.dispatcher = this.fresh;
        request.sentBefore = error.request !== undefined;
      },
    });
  }

  get(url: string, headers: Record<string, string>, holdBytes?: HoldBytes): Promise<Reply> {
    return this.send({ url, headers, holdBytes });
  }

  post(url: string, data: string, headers: Record<string, string>, limits: CreationLimits): Promise<Reply> {
    const resendUntilMs = performance.now() + limits.resendForMs;
    const honoursKeys = this.config.ORDER_API_HONOURS_KEYS;
    return this.send({
      method: 'POST',
      url,
      data,
      headers: { 'Content-Type': 'application/json', ...headers },
      timeout: limits.patienceMs,
      signal: limits.signal,
      // ONCE-4: with only one chance, it is not spent on a connection that may be stale.
      dispatcher: honoursKeys ? this.kept : this.fresh,
      'axios-retry': {
        retryCondition: (error) =>
          connectionLost(error) && performance.now() < resendUntilMs && (honoursKeys || !error.request),
      },
    });
  }

  close(): void {
    for (const agent of [this.kept, this.fresh]) void agent.destroy();
  }

  protected async send(request: AxiosRequestConfig): Promise<Reply> {
    // At each call, since the key can change while the service runs.
    request.headers = {
      Authenticate: this.config.ORDER_API_KEY,
      ...(request.headers as RawAxiosRequestHeaders),
    };
    try {
      const { status, headers, data, config } = await this.http.request<Buffer>(request);
      // Checking a large answer blocks the event loop, and many at once would starve the small ones.
      if (data.length > LARGE_BYTES) await this.largeAnswers.turn();
      return {
        kind: 'answered',
        status,
        body: data,
        retryAfterSeconds: retryAfterSeconds(headers['retry-after']),
        unansweredTry: config.sentBefore === true,
      };
    } catch (error) {
      if (!isAxiosError(error)) throw error;
      const unansweredTry =
        error.request !== undefined ||
        error.config?.sentBefore === true ||
        error.code === AxiosError.ERR_CANCELED;
      const kind = KINDS[error.code ?? ''] ?? (unansweredTry ? 'dropped' : 'refused');
      // Only the message is kept: the error holds the request, and the request holds the API key (SAFE-2).
      return { kind, detail: error.message, unansweredTry };
    }
  }
}
