import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import type { JsonObject } from '../../../lib/base/input/json';
import { importFile } from '../../../lib/import';
import { StoredCells } from '../../../lib/import/store/cells';
import { Spool } from '../../../lib/import/store/spool';
import { pcap } from '../../../bench/captures/files';
import { folderWith, fromRoot } from '../../support/paths';
import { linesOf, payloadsOf } from './support';

const folder = folderWith();
const read = async (file, options = {}) => [...(await importFile(file, options)).lines];
function readBytes(bytes, options = {}, name = 'log.csv') {
  fs.writeFileSync(path.join(folder, name), bytes);
  return read(path.join(folder, name), options);
}

describe('importing text in another encoding', () => {
  const text = 'Zeit;Küche\r\n13.05.2024 08:00;5 €\r\n';
  const expected = [{ time: '2024-05-13T08:00:00.000Z', data: { payload: { Küche: '5 €' } } }];
  for (const [encoding, bytes] of Object.entries({
    'windows-1252': Buffer.from(text.replace('€', '\x80'), 'latin1'),
    'utf-16le': Buffer.from(`\ufeff${text}`, 'utf16le'),
    'utf-16be': Buffer.from(text.replace(/[ü€]/g, 'x'), 'utf16le').swap16(),
  })) {
    it(`refuses ${encoding} until it is named`, async () => {
      await assert.rejects(readBytes(bytes), { name: 'InputError', message: /log.csv: .*--encoding/ });
      const lines = await readBytes(bytes, { encoding });
      assert.equal(
        JSON.stringify(lines),
        JSON.stringify(expected).replace(/[ü€]/g, encoding === 'utf-16be' ? 'x' : '$&'),
      );
    });
  }

  it('reads text that is only named like a workbook', async () =>
    assert.deepEqual(await readBytes(`\ufeff${text}`, {}, 'log.xls'), expected));

  it('knows a capture by its first bytes', () =>
    assert.rejects(readBytes(pcap([]), {}, 'dump'), /has no packets/));
});

describe('importing a workbook', () => {
  const workbook = fromRoot('test/cases/readings.xlsx');

  it('asks which sheet', async () => {
    await assert.rejects(read(workbook), /several sheets, "Readings", "Shifts"; choose one with --sheet/);
    await assert.rejects(
      read(workbook, { sheet: 'x' }),
      /no sheet "x"; the sheets are "Readings", "Shifts", "Empty"/,
    );
  });

  it('reads dates as local times, and numbers as they are, under a title', async () => {
    assert.deepEqual(await read(workbook, { sheet: 'readings', timezone: 'Europe/Rome' }), [
      {
        time: '2024-05-13T00:00:00.000+02:00',
        data: { payload: { temp: 1.234, tag: '007', open: true, level: 1.5 } },
      },
      {
        time: '2024-05-13T08:05:00.000+02:00',
        data: { payload: { temp: 21.5, tag: '12', open: false, level: 2.5 } },
      },
      { time: '2024-05-13T08:10:07.500+02:00', data: { payload: { tag: '13', open: true } } },
    ]);
  });

  it('joins a date and a time of day', async () => {
    const lines = await read(workbook, { sheet: '2' });
    assert.deepEqual(
      lines.map(({ time }) => time),
      ['2024-05-13T06:00:00.000Z', '2024-05-14T22:20:00.000Z'],
    );
  });

  const texts = (...cells) => cells.map((text) => `t="inlineStr"><is><t>${text}</t></is>`);
  const number = (value) => `><v>${value}</v>`;
  /** The first sheet has the rows. A hidden sheet and a chart follow. */
  function workbookOf(rows, { settings = '', after = '' } = {}) {
    const cellsOf = (cells, line) =>
      cells.map((cell, at) => cell && `<c r="${'ABCD'[at]}${line}" ${cell}</c>`).join('');
    const sheet = `<worksheet><sheetData>${rows.map((cells, at) => `<row r="${at + 1}">${cellsOf(cells, at + 1)}</row>`).join('')}</sheetData>${after}</worksheet>`;
    const link = (id, kind) =>
      `<Relationship Id="${id}" Target="${id}.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${kind}"/>`;
    const files = {
      'xl/workbook.xml': `<workbook>${settings}<sheets><sheet name="Log" r:id="a"/><sheet name="Lists" state="hidden" r:id="b"/><sheet name="Chart" r:id="c"/></sheets></workbook>`,
      'xl/_rels/workbook.xml.rels': `<Relationships>${link('a', 'worksheet')}${link('b', 'worksheet')}${link('c', 'chartsheet')}</Relationships>`,
      'xl/a.xml': sheet,
      'xl/b.xml': sheet,
      'xl/c.xml': '<chartsheet/>',
    };
    const file = path.join(folder, 'made.xlsx');
    fs.writeFileSync(
      file,
      zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]))),
    );
    return file;
  }

  it('gives a merged cell to each of its rows, and takes no empty cell for a fault', async () => {
    const rows = [
      texts('ms', 'room', 'temp'),
      [number(1), ...texts('hall'), number(20)],
      [number(2), '', number(21)],
      [number(3), ...texts('loft')],
    ];
    const after = '<mergeCells><mergeCell ref="B2:B3"/></mergeCells>';
    const { lines, warnings } = await importFile(workbookOf(rows, { after }));
    assert.deepEqual(
      [[...lines].map(({ data }) => (data as JsonObject).payload), warnings],
      [[{ room: 'hall', temp: 20 }, { room: 'hall', temp: 21 }, { room: 'loft' }], []],
    );
  });

  it("reads a strict workbook's dates whatever the machine's zone, and day numbers from 1904", async () => {
    const timeOf = async (cell, more?) =>
      (await read(workbookOf([texts('date', 'temp'), [cell, number(20)]], more)))[0].time;
    const { TZ } = process.env;
    process.env.TZ = 'America/New_York';
    try {
      assert.equal(await timeOf('t="d"><v>2024-05-13T08:00:00</v>'), '2024-05-13T08:00:00.000Z');
    } finally {
      if (TZ === undefined) delete process.env.TZ;
      else process.env.TZ = TZ;
    }
    // 13 May 2024 is day 45,425, and the other calendar starts 1,462 days later.
    const settings = '<workbookPr date1904="1"/>';
    assert.equal(await timeOf(number(45_425.5 - 1462), { settings }), '2024-05-13T12:00:00.000Z');
  });

  it('refuses a formula that no spreadsheet has worked out', async () => {
    const settings = '<calcPr fullCalcOnLoad="1"/>';
    const withResult = (result, more?) =>
      read(workbookOf([texts('ms', 'temp'), [number(1), `><f>1-1</f>${result}`]], more));
    await assert.rejects(withResult('<v/>'), /:2:1: a formula in this row has no result yet/);
    await assert.rejects(withResult('<v>0</v>', { settings }), /has no result yet/);
    assert.equal((await withResult('<v>0</v>')).length, 1);
  });

  it('names the cause for an old or broken one', async () => {
    for (const bytes of [
      Buffer.from('d0cf11e0a1b11ae1'.padEnd(1024, '0'), 'hex'),
      fs.readFileSync(workbook).subarray(0, 900),
    ])
      await assert.rejects(readBytes(bytes, {}, 'old.xls'), {
        name: 'InputError',
        message: /save it as .xlsx/,
      });
  });
});

describe('importing more than is kept in memory', () => {
  it('gives back every cell, in any order', () => {
    const spool = new Spool();
    const cells = new StoredCells(spool);
    const values = fc
      .sample(fc.jsonValue({ maxDepth: 2 }), { seed: 2, numRuns: 300 })
      .map((value) => JSON.parse(JSON.stringify(value)));
    // About 12 MB, so that most are read from the file.
    const valueOf = (row) => [undefined, row, values[row % 300], `é${row}`.repeat(row % 700)][row % 4];
    for (let row = 0; row < 20_000; row += 1) cells.set(row, valueOf(row));
    for (let step = 0, row = 0; step < 20_000; step += 1, row = (row + 7919) % 20_000)
      assert.deepEqual(cells.at(row), valueOf(row));
    spool.close();
  });

  it('reads a quoted value over many lines, and counts lines after it', () => {
    const remark = `a${'\nb'.repeat(1200)}`;
    const text = `ms,v\n${'1,"x"\n'.repeat(450)}2,"${remark}"\n`;
    assert.deepEqual(payloadsOf(text).at(-1), { v: remark });
    assert.throws(() => linesOf(`${text}3,y\nsoon,z\n`), /:1654:1: "soon"/);
  });

  it('refuses a long JSON list that is cut short or broken', () => {
    const text = JSON.stringify(Array.from({ length: 1100 }, (_, ms) => ({ ms, v: '😀'.repeat(500) })));
    assert.ok(payloadsOf(text).every(({ v }) => v === '😀'.repeat(500)));
    assert.throws(() => linesOf(text.slice(0, -1)), /not valid JSON: .*cut short/);
    assert.throws(() => linesOf(text.replace('"ms":1099', 'ms')), {
      name: 'InputError',
      message: /not valid JSON/,
    });
  });
});
