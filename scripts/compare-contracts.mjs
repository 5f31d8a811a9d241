// Compares our three specs with the public contracts, field by field. Each difference must be listed in
// compare-contracts/differences.yaml with the rule that it comes from, and each one listed must exist.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { parse } from 'yaml';
import { differences, wireShape } from './compare-contracts/wire-shape.mjs';

const USAGE = `Usage: node scripts/compare-contracts.mjs DIR [--differences FILE]

DIR holds product_search_bff_v6.yaml, api_order_v5.yaml and kafka.yaml, from the repository
specmatic/specmatic-order-contracts. Exits 0 if the differences are exactly those listed, 1 if not.`;

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const PUBLIC_NAME = {
  'openapi.yaml': 'product_search_bff_v6.yaml',
  'spec/order-api.yaml': 'api_order_v5.yaml',
  'asyncapi.yaml': 'kafka.yaml',
};

function read(path, use = (document) => document) {
  try {
    const bytes = readFileSync(path);
    const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
    return use(parse(new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n'), { merge: true }));
  } catch (error) {
    throw new Error(
      `Cannot read ${path}: ${error.code === 'ENOENT' ? 'there is no such file.' : error.message}`,
    );
  }
}

/** An entry stands for each of its changes at each of its places. */
function expand(list) {
  return Object.entries(list ?? {}).flatMap(([spec, entries]) =>
    entries.flatMap(({ rule, at = [undefined], changes }) =>
      at.flatMap((place) =>
        changes.map((change) => ({ rule, line: [spec, place, change].filter(Boolean).join(' > ') })),
      ),
    ),
  );
}

function problemsWith(found, listed) {
  const { rules, ...otherParts } = read(join(ROOT, 'spec/rules.yaml'));
  const sources = new Set([...rules.map(({ id }) => id), ...Object.keys(otherParts)]);
  const problems = found
    .filter((line) => !listed.some((entry) => entry.line === line))
    .map((line) => `Not listed: ${line}`);
  for (const { rule, line } of listed) {
    if (!found.includes(line)) problems.push(`Listed, but not so: ${line}`);
    if (rule === 'none') {
      if (!line.endsWith(' is added for production'))
        problems.push(`Only a production addition may have no rule: ${line}`);
    } else if (!sources.has(rule)) problems.push(`spec/rules.yaml has no ${rule}: ${line}`);
  }
  return problems;
}

function main() {
  const options = {
    differences: { type: 'string', default: join(ROOT, 'scripts/compare-contracts/differences.yaml') },
    help: { type: 'boolean', short: 'h' },
  };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.help) return console.log(USAGE);
  if (positionals.length !== 1) throw new Error(USAGE);

  const found = Object.entries(PUBLIC_NAME).flatMap(([ours, theirs]) =>
    differences(read(join(positionals[0], theirs), wireShape), read(join(ROOT, ours), wireShape), [ours]),
  );
  const listed = read(values.differences, expand);
  const problems = problemsWith(found, listed);
  if (problems.length > 0) {
    console.error([...problems, '', `Mend the spec, or the list in ${values.differences}.`].join('\n'));
    process.exitCode = 1;
  } else {
    const extras = listed.filter(({ rule }) => rule === 'none').length;
    console.log(
      `${found.length} differences: ${found.length - extras} from a rule, ${extras} production additions.`,
    );
  }
}

try {
  main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
