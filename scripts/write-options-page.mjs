import fs from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { referencePage } from '../dist/app/options/reference-page.js';

const file = 'docs/reference/options.md';
fs.writeFileSync(file, await format(referencePage(), { ...(await resolveConfig(file)), filepath: file }));
