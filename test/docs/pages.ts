import fs from 'node:fs';
import { fromRoot } from '../support/paths';

/** A fence's first word is its language. `file=NAME` after it names the file that it shows, and `output` says that the last command prints it. */
function blocksIn(text) {
  return [...text.matchAll(/^```(\w*)(.*)\n([^]*?)^```/gm)].map(
    ({ 1: language, 2: info, 3: code, index }) => ({
      language,
      code,
      file: /file=(\S+)/.exec(info)?.[1],
      isOutput: /\boutput\b/.test(info),
      line: text.slice(0, index).split('\n').length,
    }),
  );
}

const names = fs.readdirSync(fromRoot('docs'), { recursive: true }).filter((name) => name.endsWith('.md'));

const atTop = ['README.md', 'CONTRIBUTING.md', 'CHANGELOG.md'].filter((name) =>
  fs.existsSync(fromRoot(name)),
);

export const pages = [...atTop, ...names.sort().map((name) => `docs/${name}`)].map((name) => {
  const text = fs.readFileSync(fromRoot(name), 'utf8');
  return { name, text, prose: text.replace(/^```[^]*?^```/gm, ''), blocks: blocksIn(text) };
});
