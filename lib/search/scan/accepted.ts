// The findings that the user has accepted, in a file of their own. Saving keeps its comments and its order.
import fs from 'node:fs';
import { isMap, parseDocument } from 'yaml';
import { onFile, readSource, replaceFile } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { isJsonObject } from '../../base/input/json';
import { shapeCheck } from '../../base/input/schema';
import { parseYaml } from '../../base/input/yaml';
import type { Finding } from './finding';

const VERSION = 1;
const EMPTY = `# Findings of "shakedown scan" that you have accepted, by id. They do not fail a scan.
# Delete an entry to see its finding again.
version: ${VERSION}
accepted: {}
`;

const text = { type: 'string' };
const entry = {
  type: 'object',
  properties: { note: text, finding: text },
  required: ['note'],
  additionalProperties: false,
};
const checkFile = shapeCheck<{ accepted?: Record<string, { note: string }> | null }>({
  type: 'object',
  properties: {
    version: { enum: [VERSION] },
    accepted: { type: ['object', 'null'], additionalProperties: entry },
  },
  required: ['version'],
  additionalProperties: false,
});

function textOf(file: string): string {
  const written = fs.existsSync(file) ? readSource(file).text : '';
  const isBlank = parseYaml({ name: file, text: written }).value === null;
  return isBlank ? `${written.trimEnd()}\n${EMPTY}`.trimStart() : written;
}

/** The notes, by id. */
export function readAccepted(file: string): Map<string, string> {
  const { value, placeOf } = parseYaml({ name: file, text: textOf(file) });
  if (isJsonObject(value) && Number(value.version) > VERSION)
    throw new InputError(
      'this file was written by a later Shakedown; update it to read the file',
      placeOf(['version']),
    );
  return new Map(
    Object.entries(checkFile(value, placeOf).accepted ?? {}).map(([id, { note }]) => [id, note]),
  );
}

/** With no note, the finding is no longer accepted. */
export function setAccepted(
  file: string,
  { id, message }: Pick<Finding, 'id' | 'message'>,
  note?: string,
): void {
  if (note?.trim() === '') throw new InputError('say in a note why the finding is accepted');
  readAccepted(file);
  const document = parseDocument(textOf(file));
  if (!isMap(document.get('accepted'))) document.set('accepted', document.createNode({}));
  const entries = document.get('accepted');
  if (isMap(entries)) entries.flow = false;
  if (note === undefined) document.deleteIn(['accepted', id]);
  else document.setIn(['accepted', id], document.createNode({ finding: message, note }));
  onFile(file, () => replaceFile(file, document.toString({ lineWidth: 0 })));
}

export const withNotes = <Found extends Finding>(findings: Found[], notes: Map<string, string>): Found[] =>
  findings.map((finding) => ({ ...finding, accepted: notes.get(finding.id) }));
