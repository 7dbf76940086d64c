// Writes the tables that `admit` checks manifests against, and the types of what it lets through.
import * as fs from 'fs';
import * as path from 'path';
import { crdTables } from './schemas/crds';
import { kubernetesTables, MINORS } from './schemas/kubernetes';
import { moduleOf, printIndex, printMetadata, printTable } from './schemas/print-tables';
import { printTypes } from './schemas/print-types';

const FOLDER = path.join(__dirname, '..', 'src', 'manifest', 'schema');

/** No rule reads a hosted resource's spec, and their types would be most of the file. */
const UNTYPED_GROUP = /\.(cnrm\.cloud\.google\.com|services\.k8s\.aws)$/;

function write(module: string, text: string): void {
  fs.writeFileSync(
    path.join(FOLDER, `${module}.ts`),
    `// Generated from the pinned upstream schemas by \`npm run import\`. Do not edit.\n${text}\n`,
  );
}

async function main(): Promise<void> {
  const kubernetes = await kubernetesTables();
  const tables = [...kubernetes.tables, ...(await crdTables())];

  fs.rmSync(path.join(FOLDER, 'tables'), { recursive: true, force: true });
  fs.mkdirSync(path.join(FOLDER, 'tables'));
  for (const table of tables) write(`tables/${moduleOf(table)}`, printTable(table));
  write('tables/metadata.generated', printMetadata(kubernetes.metadata));
  write('tables/index.generated', printIndex(tables, MINORS));

  // The core group goes first, so that its types get the plain names.
  const typed = tables.filter(({ group }) => !UNTYPED_GROUP.test(group));
  write('types.generated', printTypes(typed.sort((one, other) => Number(other.group === '') - Number(one.group === ''))));
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
