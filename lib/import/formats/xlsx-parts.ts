// What a workbook's files say, and the library that reads its cells leaves out or misreads.
import path from 'node:path';
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

export interface SheetFacts {
  sheet: string;
  isHidden: boolean;
  /** Cells that are merged with those below them. Lines and columns count from 1. */
  merges: { column: number; firstLine: number; lastLine: number }[];
  /** The lines with a formula that no spreadsheet has worked out yet. */
  uncalculated: number[];
}

export interface Parts {
  /** The workbook, as the library should see it. */
  bytes: Uint8Array;
  sheets: SheetFacts[];
  countsFrom1904: boolean;
}

const MERGE = /<(?:\w+:)?mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"/g;
const FORMULA =
  /<(?:\w+:)?c\s([^>]*)>\s*<(?:\w+:)?f\b[^>]*?(?:\/>|>[^<]*<\/[^>]+>)\s*(?:<(?:\w+:)?v>([^<]*))?/g;
/** As "Strict Open XML" has dates. With no zone, the library would read them in that of the machine. */
const DATE_AS_TEXT =
  /(\st="d"[^>]*>\s*(?:<(?:\w+:)?f\b[^>]*?(?:\/>|>[^<]*<\/[^>]+>)\s*)?<(?:\w+:)?v>)([\d-]+T)?(\d\d:[\d:.]+)Z?</g;
const FIRST_DAY = '1899-12-30T';

const isTrue = (value?: string): boolean => value === '1' || value === 'true';
const columnOf = (letters: string): number =>
  [...letters].reduce((column, letter) => 26 * column + parseInt(letter, 36) - 9, 0);

export function partsOf(bytes: Uint8Array): Parts {
  const files = unzipSync(bytes, { filter: ({ name }) => /\.(xml|rels)$/.test(name) });
  const rootOf = (name: string): XmlElement => {
    if (!files[name]) throw new Error(`it has no ${name}`);
    return parseXml(strFromU8(files[name])).root as XmlElement;
  };
  const workbook = rootOf('xl/workbook.xml');
  const links = attributesOf(rootOf('xl/_rels/workbook.xml.rels'), 'Relationship');
  const asksToCalculate = isTrue(attributesOf(workbook, 'calcPr')[0]?.fullCalcOnLoad);
  const sheets = attributesOf(workbook, 'sheet').flatMap(({ name = '', state = 'visible', ...rest }) => {
    const id = Object.entries(rest).find(([key]) => key.endsWith(':id'))?.[1];
    const { Type = '', Target = '' } = links.find(({ Id }) => Id === id) ?? {};
    const file = path.posix.resolve('/xl', Target).slice(1);
    // A chart can be a sheet too.
    if (!Type.endsWith('/worksheet') || !files[file]) return [];
    const text = strFromU8(files[file]);
    if (text.includes(' t="d"')) files[file] = strToU8(withDatesInUtc(text));
    const uncalculated = uncalculatedIn(text, asksToCalculate);
    return { sheet: name, isHidden: state !== 'visible', merges: mergesIn(text), uncalculated };
  });
  const countsFrom1904 = isTrue(attributesOf(workbook, 'workbookPr')[0]?.date1904);
  return { bytes: zipSync(files, { level: 0 }), sheets, countsFrom1904 };
}

function attributesOf(element: XmlElement, name: string): Partial<Record<string, string>>[] {
  if (element.name.replace(/^\w+:/, '') === name) return [element.attributes];
  return element.children.flatMap((child) => (child instanceof XmlElement ? attributesOf(child, name) : []));
}

const withDatesInUtc = (text: string): string =>
  text.replace(
    DATE_AS_TEXT,
    (_, start: string, day = FIRST_DAY, clock: string) => `${start}${day}${clock}Z<`,
  );

const mergesIn = (text: string): SheetFacts['merges'] =>
  [...text.matchAll(MERGE)]
    .map(([, letters = '', first, last]) => ({
      column: columnOf(letters),
      firstLine: Number(first),
      lastLine: Number(last),
    }))
    .filter(({ firstLine, lastLine }) => lastLine > firstLine);

/** A program that writes formulas gives them no result, or gives each a zero and asks the spreadsheet to calculate. */
function uncalculatedIn(text: string, asksToCalculate: boolean): number[] {
  const [missing, zeros]: [number[], number[]] = [[], []];
  let hasResults = !asksToCalculate;
  for (const [, attributes = '', result] of text.matchAll(FORMULA)) {
    const line = Number(/\br="[A-Z]+(\d+)/.exec(attributes)?.[1]);
    if (result === '0') zeros.push(line);
    else if (result || attributes.includes('t="str"')) hasResults = true;
    else missing.push(line);
  }
  return hasResults ? missing : [...missing, ...zeros];
}
