import fs from 'node:fs';
import path from 'node:path';
import { isSeq, parseDocument, type Document, type YAMLMap, type YAMLSeq } from 'yaml';
import { onFile, readSource, replaceFile } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { isJsonObject } from '../../base/input/json';
import { shapeCheck } from '../../base/input/schema';
import { parseYaml } from '../../base/input/yaml';
import type { Mark } from '.';

const VERSION = 1;
const EMPTY = `# Mutants that you hold to be equivalent, which the score leaves out. "shakedown mark" adds and removes them.
# Notes and comments are yours to edit. The anchor finds the mutant again after the subject is edited.
version: ${VERSION}
marks: []
`;

const text = { type: 'string' };
const count = { type: 'integer', minimum: 1 };
const record = (properties: object, optional: object = {}): object => ({
  type: 'object',
  properties: { ...properties, ...optional },
  required: Object.keys(properties),
  additionalProperties: false,
});
const anchor = record({
  likeness: { type: 'array', items: text, minItems: 1 },
  ...{ nth: count, of: count, lines: count, above: text, below: text },
});
const mark = record(
  { id: text, place: text, change: text, note: text, kind: text, element: text, anchor },
  { subject: text },
);
const checkFile = shapeCheck<{ marks?: Mark[] | null }>(
  record({ version: { enum: [VERSION] } }, { marks: { type: ['array', 'null'], items: mark } }),
);

/** A file of marks, which need not exist yet. Saving keeps its comments and its order. */
export class MarksFile {
  /** In the order of the file. */
  readonly marks: Mark[];
  private readonly document: Document;
  private readonly entries: YAMLSeq<YAMLMap>;

  constructor(readonly file: string) {
    const written = fs.existsSync(file) ? readSource(file).text : '';
    const blank = parseYaml({ name: file, text: written }).value === null;
    const source = { name: file, text: blank ? `${written.trimEnd()}\n${EMPTY}`.trimStart() : written };
    const { value, placeOf } = parseYaml(source);
    if (isJsonObject(value) && Number(value.version) > VERSION) {
      const reason = 'these marks were written by a later Shakedown; update it to read them';
      throw new InputError(reason, placeOf(['version']));
    }
    this.marks = checkFile(value, placeOf).marks ?? [];
    this.document = parseDocument(source.text);
    if (!isSeq(this.document.get('marks'))) this.document.set('marks', this.document.createNode([]));
    this.entries = this.document.get('marks') as YAMLSeq<YAMLMap>;
  }

  /** In the place of `old`, or else at the end. */
  put(mark: Mark, old?: Mark): void {
    const at = old ? this.marks.indexOf(old) : this.marks.length;
    const entry = (this.entries.items[at] ??= this.document.createNode({}));
    const { anchor, ...fields } = mark;
    for (const [key, value] of Object.entries(fields)) if (value !== undefined) entry.set(key, value);
    entry.set('anchor', this.document.createNode(anchor, { flow: true }));
    this.entries.flow = false;
    this.marks[at] = mark;
  }

  remove(mark: Mark): void {
    const at = this.marks.indexOf(mark);
    this.entries.items.splice(at, 1);
    this.marks.splice(at, 1);
  }

  save(): void {
    const folder = path.dirname(this.file);
    onFile(folder, () => fs.mkdirSync(folder, { recursive: true }));
    onFile(this.file, () => replaceFile(this.file, this.document.toString({ lineWidth: 0 })));
  }
}
