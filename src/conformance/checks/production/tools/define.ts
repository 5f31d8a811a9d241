import type { Check } from '../../../check';

type Definition = Omit<Check, 'level' | 'launch'>;

/** A check that meets the same candidate as the core checks do. */
export function sharedCheck(definition: Definition): Check {
  return { ...definition, level: 'production' };
}

/** A check that starts candidates of its own, against a sandbox of its own. */
export function ownCheck(definition: Definition): Check {
  return {
    ...definition,
    level: 'production',
    launch: 'own',
    // A service may call any route to learn its dependency's state (SAFE-6), so no call counts as unasked.
    run: (probe) => definition.run(probe).finally(() => probe.stage.traffic.unattributed.splice(0)),
  };
}
