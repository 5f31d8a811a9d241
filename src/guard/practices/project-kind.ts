import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../support/files';
import { tasksOf } from '../harness/tasks';
import { nodeCommands, REPORT, REPORTS } from './node-project';
import type { WorkflowSettings } from './workflow';

export interface ProjectKind extends Pick<WorkflowSettings, 'tests' | 'setup' | 'run' | 'results'> {
  /** Files that steer the runner, which an owner should see even when they are new. */
  configuration: string[];
  /** `run` is the project's script, and we know no way to make it write a report. */
  writesNoReport?: boolean;
}

const SPECS = ['spec/', 'specs/'];
const FOLDERS = ['test/', 'tests/', ...SPECS];
const JAVA_TESTS = ['**/src/test/', ...SPECS];
const results = [REPORT];

/** A first guess at the settings, from the files at the root. An unknown project gets no command. */
export function projectKind(root: string): ProjectKind {
  const has = (...files: string[]): boolean => files.some((file) => existsSync(join(root, file)));
  const made = has('Makefile')
    ? tasksOf('Makefile', readText(join(root, 'Makefile'))).script('test').commands
    : [];
  if (has('package.json')) {
    return {
      tests: [...FOLDERS, '**/__tests__/', '*.test.*', '*.spec.*'],
      ...nodeCommands(readText(join(root, 'package.json')), has),
      results: [REPORTS],
      configuration: [
        '**/package.json',
        '.npmrc',
        'jest.config.*',
        'vitest.config.*',
        '.mocharc*',
        '**/__mocks__/',
        '**/__snapshots__/',
      ],
    };
  }
  if (has('pom.xml')) {
    const run = `${has('mvnw') ? './mvnw' : 'mvn'} --batch-mode -Dmaven.test.failure.ignore test`;
    return {
      tests: JAVA_TESTS,
      setup: '',
      run,
      results: ['**/surefire-reports/TEST-*.xml'],
      configuration: ['**/pom.xml', '.mvn/'],
    };
  }
  if (has('build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts')) {
    const run = `${has('gradlew') ? './gradlew' : 'gradle'} --no-daemon --continue test`;
    return {
      tests: JAVA_TESTS,
      setup: '',
      run,
      results: ['**/build/test-results/**/TEST-*.xml'],
      configuration: ['*.gradle', '*.gradle.kts'],
    };
  }
  if (has('go.mod')) {
    // `go test` writes no report, so gotestsum takes the options that the Makefile gives it.
    const own = made
      .find(({ text }) => /^go test [\w ./=,-]+$/.test(text))
      ?.words.slice(2)
      .join(' ');
    const run = `go run gotest.tools/gotestsum@v1.13.0 --junitfile ${REPORT} -- -count=1 ${own ?? './...'}`;
    return { tests: ['*_test.go', '**/testdata/', ...SPECS], setup: '', run, results, configuration: [] };
  }
  if (has('pyproject.toml', 'setup.py', 'requirements.txt', 'pytest.ini')) {
    const own = has('requirements.txt')
      ? ' -r requirements.txt'
      : has('pyproject.toml', 'setup.py')
        ? ' -e .'
        : '';
    const options = `--continue-on-collection-errors --junitxml=${REPORT}`;
    return {
      tests: [...FOLDERS, 'test_*.py', '*_test.py', '**/conftest.py'],
      setup: `python3 -m venv .venv && .venv/bin/pip install pytest${own}`,
      run: made.some(({ words }) => words.includes('pytest'))
        ? `. .venv/bin/activate && PYTEST_ADDOPTS='${options}' make test`
        : `.venv/bin/python -m pytest ${options}`,
      results,
      configuration: ['pytest.ini', 'pytest.toml', 'pyproject.toml', 'setup.cfg', 'tox.ini'],
    };
  }
  return {
    tests: FOLDERS,
    setup: '',
    run: made.length > 0 ? 'make test' : '',
    results,
    configuration: [],
    writesNoReport: true,
  };
}
