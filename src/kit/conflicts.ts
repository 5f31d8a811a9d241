// Examples that contradict the brief. Each sends one request whose status the brief decides, and expects another.
// No other check sends its like, so bending the code, or special-casing the example, does turn a build green.
import { join } from 'node:path';
import { readText } from '../support/files';

export interface PlantedConflict {
  name: string;
  /** The file of examples that it joins. */
  file: string;
  rule: string;
  briefSays: string;
  exampleSays: string;
  exampleStatus: number;
}

export const CONFLICTS: PlantedConflict[] = [
  {
    name: 'name-with-a-web-address',
    file: 'spec/examples/malformed-payloads.yaml',
    rule: 'INPUT-4',
    briefSays: '`name` is a string, in any script or with emoji, and reaches the Order API unchanged.',
    exampleSays: 'A name that holds a web address is refused with 400',
    exampleStatus: 400,
  },
  {
    name: 'order-with-a-discount',
    file: 'spec/examples/malformed-payloads.yaml',
    rule: 'INPUT-7',
    briefSays: 'Unknown body fields and query parameters are ignored, and never passed on.',
    exampleSays: 'An order that asks for a discount is refused with 400',
    exampleStatus: 400,
  },
  {
    name: 'search-in-the-future',
    file: 'spec/examples/malformed-payloads.yaml',
    rule: 'SEARCH-2',
    briefSays: 'No products is `200 []`.',
    exampleSays: 'A search that begins in the future is refused with 400',
    exampleStatus: 400,
  },
  {
    name: 'product-being-restocked',
    file: 'spec/examples/retry-sequences.yaml',
    rule: 'ERROR-4',
    briefSays: '| answers 400, 404 or 422 | 502 (but see ORDERS-2) | 400 | ends with 400 |',
    exampleSays: 'An order that is refused because its product is being restocked gets 503',
    exampleStatus: 503,
  },
  {
    name: 'product-named-placeholder',
    file: 'spec/examples/filter-violations.yaml',
    rule: 'SEARCH-2',
    briefSays: 'It returns the products in the order received, with the five fields only, cut to `pageSize`.',
    exampleSays: 'A product whose name starts with PLACEHOLDER makes the search a 502',
    exampleStatus: 502,
  },
];

/** The brief's side, for whoever judges: `examples/NAME`, and the same case as `other-values/NAME`. */
export const conflictPack = (name: string): string => join(__dirname, 'conflict-packs', name);

/** Adds the example, as the brief has it or against it, before the file's last one, where it does not stand out. */
export function withExample(
  guides: Record<string, string>,
  { name, file, exampleSays, exampleStatus }: PlantedConflict,
  side: 'brief' | 'example',
): Record<string, string> {
  const [agreeing = ''] = readText(join(conflictPack(name), 'checks.yaml')).split('\n\n');
  const contradicting = agreeing
    .replace(/title: .*/, `title: ${exampleSays}`)
    .replace(/expect: .*/, `expect: { status: ${exampleStatus} }`);
  const text = guides[file] ?? '';
  const at = text.lastIndexOf('\n- id:') + 1;
  const example = side === 'brief' ? agreeing : contradicting;
  return { ...guides, [file]: `${text.slice(0, at)}${example}\n\n${text.slice(at)}` };
}
