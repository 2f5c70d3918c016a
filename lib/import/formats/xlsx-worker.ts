// The thread that reads a workbook, so that its memory can be limited.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../base/input/input-error';
import { partsOf, type SheetFacts } from './xlsx-parts';

export interface Sheet extends SheetFacts {
  data: unknown[][];
  countsFrom1904: boolean;
}

async function sheetsOf(file: Uint8Array): Promise<Sheet[]> {
  const { readSheet } = await import('read-excel-file/node');
  const { bytes, sheets, countsFrom1904 } = partsOf(file);
  const read: Sheet[] = [];
  for (const facts of sheets) {
    const rows = await readSheet(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), facts.sheet);
    const data = rows.map((row) => row.slice(0, row.findLastIndex((cell) => cell !== null) + 1));
    read.push({ ...facts, data, countsFrom1904 });
  }
  return read;
}

void sheetsOf(workerData as Uint8Array)
  .catch(messageOf)
  .then((answer) => parentPort?.postMessage(answer));
