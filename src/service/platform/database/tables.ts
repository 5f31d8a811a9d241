export type DatabaseKind = 'sqlite' | 'postgres';

/** Each feature adds its own tables to this interface. */
export interface Tables {
  product_bff_migrations: { version: number; probed_at_ms: number | null };
}
