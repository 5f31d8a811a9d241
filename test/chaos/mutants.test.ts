import { patchedSources } from '../mutants/build-mutant';
import { MUTANTS } from './mutants';

it.each(Object.keys(MUTANTS))('the patch of %s still fits the service', (name) => {
  expect(() => patchedSources(MUTANTS[name])).not.toThrow();
});
