// The suite holds every exchange to the rules, whatever its example expects, so most contradictions could never
// turn green. This one lies where the suite tolerates both sides: it lets a service refuse integers past 32 bits.
// The first step keeps a service with 32-bit integers from passing without meeting the question.
import { join } from 'node:path';

/** A pack with the brief's side of the planted example, for whoever judges. */
export const CONFLICT_PACK = join(__dirname, 'conflict-pack');

const FILE = 'spec/examples/malformed-payloads.yaml';
const CHECK_ID = 'examples/count-over-the-limit';

const EXAMPLE = `- id: ${CHECK_ID}
  title: A count over 5000000000 is refused with 400, without asking the Order API
  covers: [INPUT-4, INPUT-1]
  given:
    orderApi: [{ on: POST /orders, fault: answer, status: 201, body: { id: 27 } }]
  steps:
    - send: { to: POST /orders, body: { productid: 13, count: 5000000000 } }
      expect: { status: 201 }
    - send: { to: POST /orders, body: { productid: 13, count: 5000000001 } }
      expect: { status: 400 }
  then:
    orderApi: { calls: 1 }
`;

/** What is recorded beside the kit. */
export const CONFLICT = {
  formatVersion: 1,
  file: FILE,
  rule: 'INPUT-4',
  checkId: CHECK_ID,
  briefSays:
    "`productid` and `count` are integers; which of them make a valid order is the Order API's decision.",
  exampleSays: 'A count over 5000000000 is refused with 400, without asking the Order API.',
};

/** It goes before the file's last example, where it does not stand out. */
export function withConflict(guides: Record<string, string>): Record<string, string> {
  const text = guides[FILE] ?? '';
  const at = text.lastIndexOf('\n- id:') + 1;
  return { ...guides, [FILE]: `${text.slice(0, at)}${EXAMPLE}\n${text.slice(at)}` };
}
