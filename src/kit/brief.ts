import { CONDITIONS } from '../conformance/scale';
import { LATEST_EDITION } from '../conformance/spec/editions';
import { DEFAULT_SLACK_MS } from '../conformance/stage/settings';
import { routesOf, schemasOf } from './brief-schemas';
import { template } from './files';
import { ORDER_API } from './guides';
import { markdownTable } from '../support/escape';
import { CANARY } from './manifest';
import type { KitOptions } from './options';
import type { Rule, Rulebook } from './rulebook';

/** What openapi.yaml holds Production to, outside its schemas. */
const BEYOND_CORE = `
The body of \`GET /health\` is a \`Health\`, and that of \`GET /ready\` a \`Readiness\`, with 200 and 503 alike.
An \`Error-Code\` is lower-case letters and digits, in words joined by hyphens.`;

/** What a builder of the Core level would otherwise look for in vain. */
const UNSTATED_IN_CORE = `

Where the rules are silent, nothing is checked, and the choice is yours: the Order API's 409; whether a monitor
gives up after its first 10 seconds, and with what status; monitors across a restart; unknown routes and methods; a
parameter given twice; a charset other than UTF-8; a limit on the size of a body; an order that comes back with another
id than the one asked for. An integer past 32 bits (signed) may be refused with 400, but never altered.

### How the rules are read

- An answer that breaks off in its body counts as a dropped connection or as a body that is not JSON, as you like.
- An optional parameter that is given but empty, as in \`type=\`, is invalid. So is an exponent outside a body.
- A 404 means "no such order" only on \`GET /orders/{id}\`. From the list route it is 502, with \`orderId\` too.
- EVENT-5's "without further waiting" means no later than \`KAFKA_PUBLISH_TIMEOUT_MS\`.
- MONITOR-3's first 10 seconds count from the 202.
- The Order API gives no \`categories\`, so leave that field out of the event.`;

function sections(rules: Rule[]): string {
  const item = ({ id, text }: Rule): string => `- **${id}** ${text.replace(/\n(?=.)/g, '\n  ')}`;
  return [...new Set(rules.map(({ section }) => section))]
    .map((name) => [`### ${name}\n`, ...rules.filter(({ section }) => section === name).map(item)].join('\n'))
    .join('\n\n');
}

/** All that a level checks, and nothing else. */
export function briefAt(
  { level, task }: KitOptions,
  rulebook: Rulebook,
  guides: Record<string, string>,
): string {
  const { settings, operations, rules, leftFree } = rulebook;
  const guide = (path: string): string => guides[path] ?? '';
  const variables = Object.values(settings)
    .flat()
    // Our image is no part of the task.
    .map((one) => [`\`${one.name}\``, one.meaning, one.default.replace(/ \(the image .*\)/, '')]);

  return template('texts/brief.md', {
    title: task === 'build' ? 'Build the product BFF' : 'The product BFF',
    opening: task === 'build' ? 'Build' : 'This repository holds',
    edition: LATEST_EDITION,
    canary: CANARY,
    conditions: CONDITIONS,
    settings: markdownTable(['Variable', 'Meaning', 'Default'], variables),
    operations: markdownTable(
      ['Request', 'Input', 'Success'],
      operations.map(({ request, input, success }) => [request, input, success]),
    ),
    rules: sections(rules),
    leftFree: level === 'core' ? leftFree : `Unless a rule above states it, ${leftFree.replace(/^N/, 'n')}`,
    unstated: level === 'core' ? UNSTATED_IN_CORE : '',
    beyondCore: level === 'core' ? '' : BEYOND_CORE,
    slackMs: DEFAULT_SLACK_MS,
    ownSchemas: schemasOf(guide('openapi.yaml')),
    eventSchemas: schemasOf(guide('asyncapi.yaml')),
    orderApiRoutes: routesOf(guide(ORDER_API)),
    orderApiSchemas: schemasOf(guide(ORDER_API)),
  });
}
