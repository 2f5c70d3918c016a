import os from 'node:os';
import v8 from 'node:v8';
import vm from 'node:vm';

export async function seconds(task: () => unknown): Promise<number> {
  const began = performance.now();
  await task();
  return (performance.now() - began) / 1000;
}

export function heapAfterCollection(): number {
  v8.setFlagsFromString('--expose-gc');
  (vm.runInNewContext('gc') as () => void)();
  return process.memoryUsage().heapUsed;
}

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] as number;
export const whole = (value: number): string => Math.round(value).toLocaleString('en');
export const megabytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(1);

/** Prints a Markdown table, whose first row is the header. */
export function printTable(rows: (string | number)[][]): void {
  const cells = rows.map((row) => row.map(String));
  const widths = (cells[0] ?? []).map((_, column) =>
    Math.max(...cells.map((row) => row[column]?.length ?? 0)),
  );
  const line = (row: string[]): string =>
    `| ${widths.map((width, column) => (row[column] ?? '').padEnd(width)).join(' | ')} |`;
  const [header = [], ...body] = cells;
  console.log([header, widths.map((width) => '-'.repeat(width)), ...body].map(line).join('\n'), '\n');
}

/** Runs a benchmark as a command, under a line that says on what. */
export function benchmark(main: () => Promise<void>): void {
  console.log(`Node.js ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}\n`);
  main().catch((error: unknown) => {
    console.error(error);
    process.exit(1);
  });
}
