// What a run may read although it lies in a hidden folder, and where copies of our service may be.
import { readdirSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { PACKAGE_ROOT } from '../../kit/files';
import { isInside, kindOf } from '../../support/files';

/** Where version managers and installers keep programs. Their settings, which may hold tokens, are elsewhere. */
// prettier-ignore
const IN_HOME = [
  '.nvm/versions', '.volta', '.fnm', '.bun/bin', '.bun/install/global', '.deno/bin', '.pyenv', '.rbenv', '.rustup',
  '.sdkman/candidates', '.jdks', '.asdf', '.tool-versions', '.dotnet', 'sdk', '.local/lib', '.local/pipx',
  ...['mise', 'uv/python', 'uv/tools', 'pipx', 'fnm', 'pnpm', 'claude/versions'].map((name) => `.local/share/${name}`),
];
const BESIDE_BIN = ['lib', 'lib64', 'libexec', 'include', 'conf', 'boot', 'jmods', 'release', 'pyvenv.cfg'];
// prettier-ignore
const ROOT_VARIABLES = [
  'JAVA_HOME', 'MAVEN_HOME', 'M2_HOME', 'GRADLE_HOME', 'GOROOT', 'RUSTUP_HOME', 'DOTNET_ROOT', 'PYENV_ROOT',
  'VIRTUAL_ENV', 'GEM_HOME', 'SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS', 'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE', 'PIP_CERT',
];

const programFolders = (): string[] =>
  [dirname(process.execPath), ...(process.env.PATH ?? '').split(delimiter)].filter((path) =>
    isAbsolute(path),
  );

/** Installers put a link in a folder such as ~/.local/bin, and the program elsewhere. */
function linkedPrograms(homes: string[]): string[] {
  return programFolders()
    .filter((folder) => kindOf(folder) === 'folder' && homes.some((home) => isInside(folder, home)))
    .flatMap((folder) =>
      readdirSync(folder, { withFileTypes: true })
        .filter((entry) => entry.isSymbolicLink() && kindOf(join(folder, entry.name)) === 'file')
        .map(({ name }) => realpathSync(join(folder, name))),
    );
}

export function toolchains(homes: string[]): string[] {
  const linked = linkedPrograms(homes);
  const prefixes = [...new Set([...programFolders(), ...linked.map((path) => dirname(path))])].flatMap(
    (path) => (basename(path) === 'bin' ? dirname(path) : []),
  );
  const isGo = (prefix: string): boolean => kindOf(join(prefix, 'pkg/tool')) === 'folder';
  return [
    ...programFolders(),
    ...linked,
    ...prefixes.flatMap((prefix) => {
      if (homes.includes(prefix)) return [];
      return isGo(prefix) ? prefix : BESIDE_BIN.map((name) => join(prefix, name));
    }),
    ...homes.flatMap((home) => IN_HOME.map((path) => join(home, path))),
    ...ROOT_VARIABLES.flatMap((name) => process.env[name] ?? []).filter((path) => isAbsolute(path)),
    // Our dependencies are anybody's.
    ...(require.resolve.paths('yaml') ?? []),
  ];
}

/** This package, and any other installation of it that a run could find by name. */
export function ourInstallations(): string[] {
  const commands = programFolders().map((path) => join(path, 'product-bff'));
  const linked = commands.filter((path) => kindOf(path) === 'file').map((path) => realpathSync(path));
  const modules = [
    ...programFolders().map((path) => join(path, '../lib/node_modules')),
    ...(require.resolve.paths('yaml') ?? []),
  ];
  return [
    PACKAGE_ROOT,
    ...linked.map((path) => (path.endsWith('/bin/product-bff.js') ? dirname(dirname(path)) : path)),
    ...modules.map((path) => join(path, 'product-bff')),
  ];
}
