import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import type { Path, Schema } from '../../support/schema';
import { fieldsOf, messageOf } from '../../support/values';
import { readYamlDocuments, type YamlDocument } from '../../support/yaml';

export const withHome = (path: string): string => path.replace(/^~(?=\/|$)/, () => homedir());

/** An experiment file that is being read. Its mistakes are gathered, so that all are reported at once. */
export class Source<T> {
  readonly value: T;
  readonly base: string;
  readonly document: YamlDocument;

  constructor(file: string, schema: Schema) {
    const [first, second] = readYamlDocuments(file, schema) as [YamlDocument, YamlDocument?];
    if (second) throw new Error(`${file}:${second.lineOf([])}: A second document begins here.`);
    this.document = first;
    this.value = fieldsOf(first.value) as T;
    this.base = dirname(resolve(file));
  }

  locate(path: string): string {
    return resolve(this.base, withHome(path.trim()));
  }

  /** What `read` throws is a mistake in the value at `path`. */
  attempt<Result>(path: Path, read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      this.document.report(path, `${String(path.at(-1))}: ${messageOf(error)}`);
      return undefined;
    }
  }
}
