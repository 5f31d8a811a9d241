import { Injectable } from '@nestjs/common';
import { Database } from '../platform/database/database';
import type { Monitor } from './monitor';

declare module '../platform/database/tables' {
  interface Tables {
    product_bff_owners: { path: string; id: number; subject: string };
  }
}

/** ACCESS-2: who created what. The Order API has no notion of an owner, so this is kept here, and for good. */
@Injectable()
export class Owners {
  constructor(private readonly database: Database) {}

  /** An Order API that gives out an id again, as after a reset, means a new order by it. */
  async record({ path, subject }: Monitor, id: number): Promise<void> {
    if (subject === '') return;
    await this.database.query((db) =>
      db
        .insertInto('product_bff_owners')
        .values({ path, id, subject })
        .onConflict((conflict) => conflict.columns(['path', 'id']).doUpdateSet({ subject }))
        .execute(),
    );
  }

  async forget({ path, subject }: Monitor, id: number): Promise<void> {
    await this.database.query((db) =>
      db
        .deleteFrom('product_bff_owners')
        .where((row) => row.and({ path, id, subject }))
        .execute(),
    );
  }

  async ownerOf(path: string, id: number): Promise<string | undefined> {
    const owner = await this.database.query((db) =>
      db
        .selectFrom('product_bff_owners')
        .select('subject')
        .where((row) => row.and({ path, id }))
        .executeTakeFirst(),
    );
    return owner?.subject;
  }

  async idsOf(path: string, subject: string): Promise<Set<number>> {
    const rows = await this.database.query((db) =>
      db
        .selectFrom('product_bff_owners')
        .select('id')
        .where((row) => row.and({ path, subject }))
        .execute(),
    );
    return new Set(rows.map(({ id }) => id));
  }
}
