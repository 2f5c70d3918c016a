// What can be checked without running a command. test/system/docs.spec.ts runs those.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { transformSync } from 'esbuild';
import { createEplEngine } from '../../app';
import { checkScenario } from '../../lib/base/events/scenario';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { readTests } from '../../lib/base/events/yaml-tests';
import { parseXmlSource } from '../../lib/base/input/xml';
import { parseYaml } from '../../lib/base/input/yaml';
import { parseSpecification } from '../../lib/spec';
import { expandRules } from '../../lib/spec/templates';
import { fromRoot, parseLines } from '../support/paths';
import { pages } from './pages';

const CONTENTS = 'docs/README.md';
const RUN_ELSEWHERE = ['sh', 'console', 'js'];
const squeezed = (text) => text.replace(/\s+/g, '');

const CHECKS = {
  text: () => undefined,
  ts: ({ text }) => transformSync(text.replace(/,\s*$/, ''), { loader: 'ts' }),
  sql: ({ text }) => createEplEngine(text, { onRows: () => undefined }),
  rml: (source) => assert.deepEqual(parseSpecification(source).warnings, []),
  json: ({ text }) => JSON.parse(text),
  jsonl(source) {
    const isScenario = parseLines(source.text).every((line) => 'time' in line && !('event' in line));
    if (isScenario) checkScenario(source, DEFAULT_SETTINGS);
  },
  yaml(source) {
    const { rules, 0: first } = parseYaml(source).value;
    if (rules) expandRules(rules);
    if (first?.steps) readTests(source);
  },
  xml: (source) => parseXmlSource(source, { text: Infinity, nesting: Infinity }),
  prolog({ text }) {
    const rules = fs.readFileSync(fromRoot('lib/spec/prolog/transitions.pl'), 'utf8');
    assert.ok(squeezed(rules).includes(squeezed(text)));
  },
};

/** As GitHub makes them. */
const anchorsOf = ({ prose }) =>
  [...prose.matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = ({ name, prose }) =>
  [...prose.replace(/`[^`\n]*`/g, 'x').matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(
    ([link, file, anchor]) => ({
      link,
      anchor,
      target: file ? path.posix.join(path.posix.dirname(name), decodeURI(file)) : name,
    }),
  );

const pageNamed = (name) => pages.find((page) => page.name === name);

describe('the manual', () => {
  for (const { name, blocks } of pages) {
    const snippets = blocks.filter(({ language }) => !RUN_ELSEWHERE.includes(language));
    if (snippets.length === 0) continue;
    it(`has snippets in ${name} that the product reads`, () => {
      for (const { language, code, line } of snippets) {
        assert.ok(language in CHECKS, `${name}:${line} needs a language that a test knows`);
        CHECKS[language]({ name: `${name}:${line}`, text: code });
      }
    });
  }

  it('has no link that leads nowhere', () => {
    const broken = pages.flatMap((page) =>
      linksOf(page).flatMap(({ link, target, anchor }) => {
        const linked = pageNamed(target);
        const holds = anchor ? linked && anchorsOf(linked).includes(anchor) : fs.existsSync(fromRoot(target));
        return holds ? [] : `${page.name}: ${link}`;
      }),
    );
    assert.deepEqual(broken, []);
  });

  it('reaches every page from its contents', () => {
    const reached = new Set([pageNamed(CONTENTS)]);
    for (const page of reached)
      for (const { target } of linksOf(page)) if (pageNamed(target)) reached.add(pageNamed(target));
    assert.deepEqual(
      pages.filter((page) => !reached.has(page)).map(({ name }) => name),
      [],
    );
  });

  it('names only benchmarks that exist', () => {
    const benchmarks = pages.flatMap(({ text }) => text.match(/dist\/bench\/[\w/-]+\.js/g) ?? []);
    assert.deepEqual(
      benchmarks.filter((file) => !fs.existsSync(fromRoot(file))),
      [],
    );
  });
});
