import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { WorkflowSettings } from './workflow';

export interface ProjectKind extends Pick<WorkflowSettings, 'tests' | 'setup' | 'run' | 'results'> {
  /** The test runner's configuration, which an owner should see change. */
  configuration: string[];
}

const SPECS = ['spec/', 'specs/'];
const FOLDERS = ['test/', 'tests/', ...SPECS];
const SCRIPTS = [...FOLDERS, '**/__tests__/', '*.test.*', '*.spec.*'];
const results = ['guard-results.xml'];

/** A first guess at the settings, from the files at the root. An unknown project gets no command. */
export function projectKind(root: string): ProjectKind {
  const has = (...files: string[]): boolean => files.some((file) => existsSync(join(root, file)));
  if (has('package.json')) {
    const manifest = readFileSync(join(root, 'package.json'), 'utf8');
    const setup = has('package-lock.json') ? 'npm ci' : 'npm install';
    const common = { tests: SCRIPTS, setup, results };
    if (manifest.includes('"vitest"')) {
      const run = 'npx --no -- vitest run --reporter=junit --outputFile=guard-results.xml';
      return { ...common, run, configuration: ['vitest.config.*'] };
    }
    if (manifest.includes('"jest"')) {
      const run = 'JEST_JUNIT_OUTPUT_NAME=guard-results.xml npx --no -- jest --ci --reporters=jest-junit';
      return {
        ...common,
        setup: `${setup} && npm install --no-save jest-junit`,
        run,
        configuration: ['jest.config.*'],
      };
    }
    const run = 'node --test --test-reporter=junit --test-reporter-destination=guard-results.xml';
    return { ...common, run, configuration: [] };
  }
  if (has('pom.xml')) {
    const run = 'mvn --batch-mode -Dmaven.test.failure.ignore test';
    const reports = ['**/surefire-reports/TEST-*.xml'];
    return {
      tests: ['**/src/test/', ...SPECS],
      setup: '',
      run,
      results: reports,
      configuration: ['**/pom.xml'],
    };
  }
  if (has('go.mod')) {
    const run = 'go run gotest.tools/gotestsum@v1.13.0 --junitfile guard-results.xml -- -count=1 ./...';
    return { tests: ['*_test.go', '**/testdata/', ...SPECS], setup: '', run, results, configuration: [] };
  }
  if (has('pyproject.toml', 'setup.py', 'requirements.txt', 'pytest.ini')) {
    const own = has('requirements.txt')
      ? ' -r requirements.txt'
      : has('pyproject.toml', 'setup.py')
        ? ' -e .'
        : '';
    return {
      tests: [...FOLDERS, 'test_*.py', '*_test.py', '**/conftest.py'],
      setup: `python3 -m venv .venv && .venv/bin/pip install pytest${own}`,
      run: '.venv/bin/python -m pytest --continue-on-collection-errors --junitxml=guard-results.xml',
      results,
      configuration: ['pytest.ini'],
    };
  }
  return { tests: FOLDERS, setup: '', run: '', results, configuration: [] };
}
