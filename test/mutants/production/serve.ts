// The entry point of a mutant: our `serve`, with the mutant's parts in place of the service's.
import { MUTANTS as CHAOS_MUTANTS } from '../../chaos/mutants';
import { MUTANTS } from '.';
import type { Mutation } from './mutant';
import {
  createApp,
  createLogger,
  listen,
  loadEnvironment,
  ProductBffModule,
  readConfig,
  serve,
  type Config,
} from './service';

async function start({ providers = [], pipe: Pipe, prepare }: Mutation, config: Config) {
  const logger = await createLogger(config);
  const root = ProductBffModule.forRoot(config, logger);
  // Of two providers with one token, Nest keeps the later.
  const overrides = providers.map((useClass) => ({ provide: Object.getPrototypeOf(useClass), useClass }));
  const app = await createApp(config, logger, {
    ...root,
    providers: [...(root.providers ?? []), ...overrides],
  });
  if (Pipe) app.useGlobalPipes(new Pipe());
  await prepare?.(app.getHttpAdapter().getInstance(), app);
  return listen(app, config, logger);
}

async function run(id: string | undefined): Promise<void> {
  const mutation = id === undefined ? {} : (MUTANTS.find((one) => one.id === id) ?? CHAOS_MUTANTS[id]);
  if (!mutation) throw new Error(`No mutant is called "${id}".`);
  const env = (mutation.loadEnvironment ?? loadEnvironment)();
  await serve(env, (mutation.readConfig ?? readConfig)(env), (config) => start(mutation, config));
}

/** With no id, nothing is overridden. */
export function serveMutant(id?: string): void {
  run(id).catch((error: Error) => {
    console.error(error.message);
    process.exit(2);
  });
}
