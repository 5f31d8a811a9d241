import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { asJson, type Files, PACKAGE_ROOT, packageText } from '../files';

const NEEDED = [
  'bin/**',
  'dist/cli/**',
  'dist/service/**',
  'spec/*',
  'openapi.yaml',
  'asyncapi.yaml',
  'LICENSE',
];

interface Manifest {
  name: string;
  version: string;
  description: string;
  license: string;
  dependencies: Record<string, string>;
  peerDependencies: Record<string, string>;
}

/** Read from its folder, since a package's `exports` may hide its package.json. */
function installedVersion(name: string): string | undefined {
  const folders = createRequire(__filename).resolve.paths(name) ?? [];
  const manifest = folders.map((folder) => join(folder, name, 'package.json')).find(existsSync);
  return manifest && (JSON.parse(readFileSync(manifest, 'utf8')) as Manifest).version;
}

/** Our compiled service. An installed package has no lockfile, so it names the versions that are in use here. */
export function ownPackage(): Files {
  const {
    name,
    version,
    description,
    license,
    dependencies: ranges,
    peerDependencies,
  } = JSON.parse(packageText('package.json')) as Manifest;
  const dependencies = Object.fromEntries(
    Object.entries({ ...peerDependencies, ...ranges }).map(([dependency, range]) => [
      dependency,
      range.startsWith('npm:') ? range : (installedVersion(dependency) ?? range),
    ]),
  );
  const paths = globSync(NEEDED, { cwd: PACKAGE_ROOT, ignore: ['**/*.d.ts'] });
  return {
    ...Object.fromEntries(paths.map((path) => [path, readFileSync(join(PACKAGE_ROOT, path))])),
    'package.json': asJson({ name, version, description, license, private: true, dependencies }),
  };
}
