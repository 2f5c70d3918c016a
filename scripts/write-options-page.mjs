import fs from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { referencePage } from '../dist/app/options/reference-page.js';
import { editorSchema } from '../dist/lib/base/events/yaml-tests/schema.js';

const file = 'docs/reference/options.md';
fs.writeFileSync(file, await format(referencePage(), { ...(await resolveConfig(file)), filepath: file }));

const schema = 'docs/reference/test.schema.json';
const json = JSON.stringify(editorSchema());
fs.writeFileSync(schema, await format(json, { ...(await resolveConfig(schema)), filepath: schema }));
