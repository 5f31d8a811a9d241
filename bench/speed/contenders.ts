import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformFileSync } from '@swc/core';
import { BIN, ROOT } from '../../test/support/cli';
import { tool } from '../../test/support/tools';

export interface Contender {
  /** Such as `ours@20`. */
  id: string;
  server: 'ours' | 'stock' | 'floor' | 'spring';
  command: string[];
}

/** Compiled ahead, so that the compiler counts in neither its start nor its memory. */
function stockNest(): string {
  const { code } = transformFileSync(join(__dirname, 'baselines/stock-nest.ts'), {
    jsc: {
      target: 'es2021',
      parser: { syntax: 'typescript', decorators: true },
      transform: { legacyDecorator: true, decoratorMetadata: true },
    },
    module: { type: 'commonjs' },
  });
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  writeFileSync(join(ROOT, '.cache/stock-nest.js'), code);
  return join(ROOT, '.cache/stock-nest.js');
}

/** Ours on this Node, under the command given, if any. */
export const serving = (under: string[] = []): Contender => ({
  id: 'ours',
  server: 'ours',
  command: [...under, process.execPath, BIN, 'serve'],
});

/** Each Node server on this Node and on Node 24, and Spring Boot. */
export function allContenders(): Contender[] {
  const programs = {
    ours: [BIN, 'serve'],
    stock: [stockNest()],
    floor: [join(__dirname, 'baselines/floor.js')],
  };
  const nodes = new Map(
    [tool('node24/bin/node'), process.execPath].map((node) => [
      /\d+/.exec(String(execFileSync(node, ['-v'])))![0],
      node,
    ]),
  );
  const onNode = [...nodes].sort().flatMap(([major, node]) =>
    Object.entries(programs).map(
      ([server, args]) =>
        ({
          id: `${server}@${major}`,
          server,
          command: [node, ...args],
        }) as Contender,
    ),
  );
  return [
    ...onNode,
    {
      id: 'spring',
      server: 'spring',
      command: ['java', '-jar', tool('spring-boot/app.jar')],
    },
  ];
}
