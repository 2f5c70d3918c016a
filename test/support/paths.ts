import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

// Tests run from dist/test.
export const ROOT = path.resolve(__dirname, '../../..');
export const fromRoot = (...parts) => path.join(ROOT, ...parts);

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'shakedown-test-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

export const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

export const parseLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** A fresh folder with these files. What is not text is written as JSON, or JSON Lines for a `.jsonl` name. */
export function folderWith(files = {}) {
  const folder = fs.mkdtempSync(path.join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    const asJson = () => (name.endsWith('.jsonl') ? jsonLines(content) : JSON.stringify(content, null, 2));
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), typeof content === 'string' ? content : asJson());
  }
  return folder;
}
