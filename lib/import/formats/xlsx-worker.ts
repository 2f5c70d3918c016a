// The thread that reads a workbook, so that its memory can be limited.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../base/input/input-error';

export interface Sheet {
  sheet: string;
  data: unknown[][];
}

async function sheetsOf(bytes: Uint8Array): Promise<Sheet[]> {
  const { default: readWorkbook } = await import('read-excel-file/node');
  const sheets = await readWorkbook(Buffer.from(bytes));
  return sheets.map(({ sheet, data }) => ({
    sheet,
    data: data.map((row) => row.slice(0, row.findLastIndex((cell) => cell !== null) + 1)),
  }));
}

void sheetsOf(workerData as Uint8Array)
  .catch(messageOf)
  .then((answer) => parentPort?.postMessage(answer));
