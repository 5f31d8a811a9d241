// Stands in for libsql in the bundled sensors, which can hold no native code.

interface Connection {
  exec(sql: string): void;
  close(): void;
}

interface NodeSqlite {
  DatabaseSync: new (path: string) => Connection;
}

export default class BuiltInSqlite implements Connection {
  private readonly connection: Connection;

  constructor(path: string) {
    const sqlite = process.getBuiltinModule('node:sqlite') as NodeSqlite | undefined;
    if (!sqlite) throw new Error('This check needs the SQLite that is built into Node 22.13 and later.');
    this.connection = new sqlite.DatabaseSync(path);
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  close(): void {
    this.connection.close();
  }
}
