import type { WrittenCheck } from '../../../check';

/** A check that starts candidates of its own, against a sandbox of its own. Others share those of Core. */
export function ownCheck(check: WrittenCheck): WrittenCheck {
  return {
    ...check,
    launch: 'own',
    // A service may call any route to learn its dependency's state (SAFE-6), so no call counts as unasked.
    run: (probe) => check.run(probe).finally(() => probe.stage.traffic.unattributed.splice(0)),
  };
}

type Run = WrittenCheck['run'];
type Define = (name: string, title: string, run: Run, more?: Partial<WrittenCheck>) => WrittenCheck;

/** For checks that have the area of their ids and their rules in common. */
export function checksIn(area: string, common: Pick<WrittenCheck, 'covers' | 'exclusive'>): Define {
  return (name, title, run, more) => ({ id: `${area}/${name}`, title, run, ...common, ...more });
}
