import { request as httpRequest, type Agent, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import axios, { AxiosError, CanceledError, type AxiosAdapter, type AxiosResponse } from 'axios';
import type { HoldBytes } from '../platform/http/answer-bytes';

export const NOT_HTTP = 'ERR_NOT_HTTP';
export const TOO_LARGE = 'ERR_ANSWER_TOO_LARGE';
export const NO_ROOM = 'ERR_NO_ROOM';

declare module 'axios' {
  interface AxiosRequestConfig {
    /** Asked as the answer grows (SAFE-8). */
    holdBytes?: HoldBytes | undefined;
  }
}

/**
 * Sends axios's requests through Node's HTTP client. It differs from axios's own adapter in four ways:
 * `timeout` also bounds a body that trickles in (EXACT-1); an error has a `request` only if that may have
 * arrived (TRUTH-1); it follows no redirect and uses no proxy (SAFE-2); and it costs a third as much.
 */
export const httpAdapter: AxiosAdapter = (config) =>
  new Promise((resolve, reject) => {
    const { baseURL = '', url = '', timeout = 0, maxContentLength = -1, signal } = config;
    const target = new URL(config.params || !url.startsWith('/') ? axios.getUri(config) : baseURL + url);
    const secure = target.protocol === 'https:';
    const request = (secure ? httpsRequest : httpRequest)({
      // Not the URL itself: Node would copy all its parts, several times over.
      hostname: target.hostname.replace(/^\[|]$/g, ''),
      port: target.port,
      path: target.pathname + target.search,
      method: config.method,
      headers: config.headers.toJSON() as Record<string, string>,
      agent: (secure ? config.httpsAgent : config.httpAgent) as Agent | undefined,
      auth: config.auth && `${config.auth.username}:${config.auth.password}`,
    });

    const chunks: Buffer[] = [];
    let answer: IncomingMessage | undefined;
    let sent = false;
    let settled = false;

    function settle(): boolean {
      clearTimeout(deadline);
      signal?.removeEventListener?.('abort', cancel);
      return !settled && (settled = true);
    }

    function fail(code: string, message: string): void {
      if (!settle()) return;
      request.destroy();
      reject(new AxiosError(message, code, config, sent ? request : undefined));
    }

    function cancel(): void {
      if (!settle()) return;
      request.destroy();
      reject(new CanceledError(undefined, config, request));
    }

    function succeed({
      statusCode: status = 0,
      statusMessage: statusText = '',
      headers,
    }: IncomingMessage): void {
      if (!settle()) return;
      const body = Buffer.concat(chunks);
      const data = config.responseType === 'arraybuffer' ? body : body.toString();
      const response = { data, status, statusText, headers, config, request } as AxiosResponse;
      if (config.validateStatus?.(status) ?? true) resolve(response);
      else reject(new AxiosError(`Status ${status}`, AxiosError.ERR_BAD_RESPONSE, config, request, response));
    }

    function broken({ code = '', message }: NodeJS.ErrnoException): void {
      // Only a success needs its body. Any other status has said it all, and must not be sent again.
      if (answer && Number(answer.statusCode) > 201) succeed(answer);
      else fail(code.startsWith('HPE_') ? NOT_HTTP : AxiosError.ERR_NETWORK, message || code);
    }

    const deadline = timeout > 0 ? setTimeout(fail, timeout, AxiosError.ETIMEDOUT, 'timed out') : undefined;
    signal?.addEventListener?.('abort', cancel);
    request
      .on('socket', (socket) => {
        if (request.reusedSocket) sent = true;
        else socket.once(secure ? 'secureConnect' : 'connect', () => (sent = true));
      })
      .on('response', (response) => {
        answer = response;
        const announced = Number(response.headers['content-length'] ?? 0);
        let bytes = 0;
        response.on('data', (chunk: Buffer) => {
          bytes += chunk.length;
          const size = Math.max(bytes, announced);
          if (settled) return;
          if (maxContentLength >= 0 && size > maxContentLength) fail(TOO_LARGE, 'too large');
          else if (config.holdBytes?.(size) === false) fail(NO_ROOM, 'no room');
          else chunks.push(chunk);
        });
        response.on('end', () => succeed(response)).on('error', broken);
      })
      .on('upgrade', () => fail(NOT_HTTP, 'switched protocols'))
      .on('error', broken)
      .end(config.data);
  });
