import { plan } from '../../src/conformance/run-conformance';
import { patchedSources } from './plain-service';
import { LEVELS, MUTANTS } from './levels';

const { specs, checks } = plan({ level: 'production' });
const levelOfCheck = new Map(checks.map(({ id, level }) => [id, level]));

it.each(MUTANTS.filter(({ level }) => level === 'core'))(
  'the mutant $id changes the plain service',
  ({ patches }) => {
    expect(patchedSources(patches)).not.toEqual(patchedSources([]));
  },
);

describe.each(MUTANTS)('the mutant $id', (mutant) => {
  it('names a rule and checks of its level', () => {
    const levels = LEVELS.slice(0, LEVELS.indexOf(mutant.level) + 1);
    expect(levels).toContain(specs.rules.find(({ id }) => id === mutant.rule)?.level);
    expect(mutant.checks).not.toEqual([]);
    expect(mutant.checks.filter((id) => !levels.includes(levelOfCheck.get(id)))).toEqual([]);
  });
});

it('gives each mutant an id of its own', () => {
  const ids = MUTANTS.map(({ id }) => id);
  expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
});

/** A team's own rules, under a name of its own, need no mutant. */
const OUR_RULES = /^(LAUNCH|INPUT|ERROR|SEARCH|EVENT|CREATE|MONITOR|ORDERS|DURABLE|ONCE|TRUTH|EXACT|SAFE)-/;

it.each(LEVELS)('has a mutant for each of our %s rules', (level) => {
  const broken = MUTANTS.map(({ rule }) => rule);
  const rules = specs.rules
    .filter((rule) => rule.level === level && OUR_RULES.test(rule.id))
    .map(({ id }) => id);
  expect(rules.filter((id) => !broken.includes(id))).toEqual([]);
});

it('has a mutant for each failure seen in the published runs', () => {
  expect(MUTANTS.map(({ id }) => id)).toEqual(
    expect.arrayContaining([
      'creation-timeout-503',
      'creation-timeout-400',
      'creation-timeout-429',
      'no-monitor-link',
      'monitor-never-reaches-201',
      'type-id-header',
      'categories-null',
      'every-product-published',
      'wrong-api-key-variable',
      'media-type-415',
      'invalid-input-500',
      'unknown-monitor-200',
      'unknown-monitor-400',
    ]),
  );
});
