/** Each feature adds its own tables to this interface. */
export interface Tables {
  schema_migrations: { version: number };
}
