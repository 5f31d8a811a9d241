import { join } from 'node:path';
import { replaceFile, toJson } from '../../conformance/reports/files';
import type { TABLE_FILES } from '../out-folder';
import type { Table } from '../table/types';
import { runsCsv } from './csv';
import { summaryMarkdown } from './markdown';
import { tablePage } from './page/table-page';

export async function writeTable(table: Table, dir: string): Promise<void> {
  const files: Record<(typeof TABLE_FILES)[number], string> = {
    'verdicts.json': toJson(table),
    'runs.csv': runsCsv(table),
    'summary.md': summaryMarkdown(table),
    'report.html': tablePage(table),
  };
  for (const [name, content] of Object.entries(files)) await replaceFile(join(dir, name), content);
}
