/** libpq's parameters that choose the server or the password in ways that pg would silently ignore. */
const UNSUPPORTED = ['service', 'passfile', 'hostaddr', 'sslcrl', 'sslcrldir', 'sslpassword', 'requirepeer'];
const SSL_MODES = ['disable', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify'];

const PARTS =
  /^\w+:\/\/(?:([^:/]*?)(?::([^/]*))?@)?(\[[^\]]*\]|[^:/?]*)(?::([^/?]*))?(?:\/([^?]*))?(?:\?(.*))?$/;

function decode(text: string = ''): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new Error('expected two hexadecimal digits after each "%"; write a "%" itself as %25');
  }
}

/**
 * Reads a URL as psql does, and writes it so that pg means the same by it. pg would take a "#" in the password
 * for the URL's end, and `sslmode=require` for `verify-full`.
 */
export function postgresUrl(text: string): string {
  const [whole, user, password, host = '', port, database, query = ''] = PARTS.exec(text) ?? [];
  if (!whole) throw new Error('expected postgres://USER:PASSWORD@HOST:PORT/DATABASE');
  const given = query
    .split('&')
    .filter(Boolean)
    .map((pair) => pair.split(/=(.*)/, 2).map((part) => decode(part)) as [string, string]);
  const parts: Record<string, string | undefined> = {
    user: decode(user),
    password: decode(password),
    host: decode(host.replace(/^\[(.*)\]$/, '$1')),
    port,
    dbname: decode(database),
    uselibpqcompat: 'true',
    ...Object.fromEntries(given),
  };
  const { dbname = '', ...parameters } = parts;

  if (`${parameters.host ?? ''}${parameters.port ?? ''}`.includes(','))
    throw new Error('expected one host, not a list');
  if (!/^\d*$/.test(parameters.port ?? ''))
    throw new Error('expected a port number; write a "/" in the password as %2F');
  if (!parameters.host && !process.env.PGHOST) {
    throw new Error("expected a host, or a socket's folder as in ?host=/var/run/postgresql");
  }
  const unsupported = UNSUPPORTED.find((name) => name in parameters);
  if (unsupported) throw new Error(`expected no parameter "${unsupported}", which is not supported`);
  if (!SSL_MODES.includes(parameters.sslmode ?? 'disable'))
    throw new Error(`expected an sslmode of ${SSL_MODES.join(', ')}`);
  // pg and libpq each have a spelling that the other lacks, and libpq uses no TLS on a socket.
  if (parameters.sslmode === 'no-verify') parameters.sslmode = 'require';
  if (parameters.sslrootcert === 'system')
    Object.assign(parameters, { sslrootcert: '', sslmode: 'verify-full' });
  if (parameters.host?.startsWith('/')) parameters.sslmode = 'disable';

  const set = Object.entries(parameters).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `postgres:///${encodeURI(dbname)}?${new URLSearchParams(set).toString()}`;
}
