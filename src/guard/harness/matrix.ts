// A CI job that runs once for each value of a matrix checks less when a value goes.
import type { Setting } from './settings';

type Spelling = (setting: Setting) => string;

const exactly: Spelling = ({ name, value }) => `${name.replace('.include.', '.')}: ${value}`;
const inAnyVersion: Spelling = (setting) => exactly(setting).replace(/v?\d[\d.]*x?|latest|lts\/.*/g, '');
const isExclusion = ({ name }: Setting): boolean => name.startsWith('matrix.exclude');

/** Each of `others` cancels one of `some`. */
function without(some: Setting[], others: Setting[], spelled: Spelling): Setting[] {
  const left = others.map(spelled);
  return some.filter((setting) => {
    const index = left.indexOf(spelled(setting));
    return index < 0 || left.splice(index, 1).length === 0;
  });
}

/** One version may take the place of another. */
function lacking(some: Setting[], others: Setting[]): Setting[] {
  return without(without(some, others, exactly), without(others, some, exactly), inAnyVersion);
}

export function matrixEffects(oldConditions: Setting[], newConditions: Setting[]): string[] {
  const [old = [], now = []] = [oldConditions, newConditions].map((all) =>
    all.filter(({ name }) => name.startsWith('matrix')),
  );
  const gone = lacking(old, now).filter((setting) => !isExclusion(setting));
  const excluded = lacking(now, old).filter(isExclusion);
  return [
    ...gone.map((setting) => `"${exactly(setting)}" is gone, which leaves out a run.`),
    ...excluded.map((setting) => `"${exactly(setting)}" is new, and leaves out a run.`),
  ];
}
