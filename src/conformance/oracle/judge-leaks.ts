// ERROR-3 and MONITOR-6: what no answer may show, in its body or its headers.
import { clip } from '../../support/text';
import { finding, type RawFinding } from '../findings';
import type { Answer, Exchange } from '../stage/exchange';
import { MONITOR } from '../stage/request';
import type { Context } from './context';

const STACK_FRAMES = [
  /\bat [^\n]{0,200}\.[cm]?[jt]s:\d+:\d+/, // JavaScript
  /\bat [^\n]{0,200}\bnode:[\w/]+:\d+:\d+/,
  /[\w$>]\([\w$]+\.(java|kt|scala|groovy|clj):\d+\)/, // the JVM
  /Traceback \(most recent call last\)|File "[^"\n]+", line \d+/, // Python
  /goroutine \d+ \[|\.go:\d+ \+0x/, // Go
  /\bat [\w.<>`]+\([^)\n]*\) in [^\n]+:line \d+/, // .NET
  /\.rb:\d+:in [`']/, // Ruby
  /#\d+ [^\n]+\.php\(\d+\)/, // PHP
  /stack backtrace:|\bat [^\s]+\.rs:\d+/, // Rust
];

function unescaped(text: string): string {
  const escapes: Record<string, string> = { n: '\n', t: '\t', r: '\r' };
  return text.replace(/\\u([0-9a-f]{4})|\\(.)/gi, (_, code: string | undefined, plain: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (escapes[plain] ?? plain),
  );
}

/** The headers and the body, with JSON's escapes undone. A quote of the Order API's JSON has a second layer of them. */
function shownBy({ headers, text }: Answer): string {
  const head = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  const shown = [...head, unescaped(text)].join('\n');
  return shown.includes('\\') ? `${shown}\n${unescaped(shown)}` : shown;
}

/** What stands around a secret that was found. */
function around(text: string, index: number): string {
  return clip(text.slice(Math.max(0, index - 60)), 200);
}

/** The longest word of each credential that the check has sent, which is the secret part. */
function callersSecrets(exchanges: readonly Exchange[]): string[] {
  return exchanges
    .flatMap(({ request: { headers } }) => [headers.authorization, ...(headers.cookie?.split(';') ?? [])])
    .map((value = '') => value.split(/[\s=]+/).reduce((a, b) => (b.length >= a.length ? b : a)))
    .filter((secret) => secret.length >= 8);
}

export function judgeLeaks({ request, answer }: Exchange, context: Context): RawFinding[] {
  if (!answer) return [];
  const shown = shownBy(answer);
  const isMonitor = request.operation === MONITOR;
  const ports = context.dependencyAddresses.map((one) => /:(\d+)/.exec(one)?.[1]).join('|');
  const address = new RegExp(`(127\\.0\\.0\\.1|localhost|::1)\\D{1,24}(${ports})(?!\\d)`, 'i');
  const secrets = isMonitor ? callersSecrets(context.ownExchanges) : [];
  const keys = [context.apiKey, encodeURIComponent(context.apiKey), btoa(context.apiKey).slice(0, -4)];

  const ofKey = isMonitor ? 'monitor-shows-secret' : 'api-key-revealed';
  const leaks = [
    [ofKey, 'no API key', keys.map((key) => shown.indexOf(key))],
    ['address-revealed', 'no address of the Order API or Kafka', [shown.search(address)]],
    ['stack-trace-revealed', 'no stack trace', STACK_FRAMES.map((frame) => shown.search(frame))],
    ['monitor-shows-secret', 'no credentials', secrets.map((one) => shown.indexOf(one))],
  ] as const;
  return leaks.flatMap(([cause, expected, places]) => {
    const index = places.find((place) => place >= 0);
    return index === undefined ? [] : finding(cause, { expected, found: around(shown, index) });
  });
}
