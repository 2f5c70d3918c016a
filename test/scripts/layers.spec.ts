import assert from 'node:assert/strict';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../support/paths';

describe('the check of layers', () => {
  let importProblems;
  before(async () => ({ importProblems } = await import(pathToFileURL(`${ROOT}/scripts/layers.mjs`).href)));

  /** Each link is `from -> to`, without the files' endings. */
  function messagesFor(links, write = (name) => `import { x } from '${name}';`) {
    const pairs = links.map((link) => link.split(' -> '));
    const sources = new Map(pairs.flat().map((file) => [`${file}.ts`, '']));
    for (const [from, to] of pairs) {
      const name = `./${path.posix.relative(path.posix.dirname(from), to)}`;
      sources.set(`${from}.ts`, `${sources.get(`${from}.ts`)}${write(name)}\n`);
    }
    return importProblems(sources).map(({ message }) => message);
  }

  it('passes imports that point down', () => {
    const links = [
      'nodes/a -> app/a',
      'cli/a -> monitor/a',
      'app/a -> lib/subjects/flow/a',
      'lib/subjects/flow/a -> lib/subjects/flow/run/a',
      'lib/subjects/flow/a -> lib/search/a',
      'lib/search/a -> lib/mutation/a',
      'lib/mutation/a -> lib/kernel/a',
      'lib/kernel/a -> lib/spec/a',
      'lib/spec/a -> lib/base/a',
      'test/a -> bench/a',
    ];
    assert.deepEqual(messagesFor(links), []);
  });

  for (const [part, to] of [
    ['nodes', 'cli'],
    ['cli', 'nodes'],
    ['app', 'nodes'],
    ['monitor', 'app'],
    ['lib/report', 'monitor'],
    ['lib/base', 'lib/spec'],
    ['lib/spec', 'lib/kernel'],
    ['lib/kernel', 'lib/mutation'],
    ['lib/kernel', 'lib/report'],
    ['lib/mutation', 'lib/search'],
    ['lib/search', 'lib/subjects/flow'],
    ['lib/subjects/epl', 'lib/subjects/flow'],
    ['cli', 'bench'],
    ['nodes', 'demo'],
    ['bench', 'test'],
  ]) {
    it(`refuses an import of ${to} in ${part}`, () =>
      assert.deepEqual(messagesFor([`${part}/a -> ${to}/b`]), [`${part} may not import ${to}/b.ts`]));
  }

  it('counts every way to import, and no comment or string', () => {
    const count = (form) =>
      messagesFor(['lib/base/a -> cli/index'], (name) => form.replace('@', name)).length;
    for (const form of [
      "import type { X } from '@';",
      "export * from '../../cli';",
      "const load = () => import('@.js');",
      "type X = typeof import('@');",
      "const x = require('@');",
      "import x = require('@');",
    ])
      assert.equal(count(form), 1, form);
    assert.equal(count("// import '@';"), 0);
    assert.equal(count('const text = "import \'@\'";'), 0);
  });

  it('refuses a cycle between packages or folders, also through a loose file', () => {
    assert.deepEqual(messagesFor(['lib/report/a -> lib/search/a', 'lib/search/b -> lib/report/b']), [
      'this import is part of a cycle between lib/report, lib/search',
    ]);
    assert.deepEqual(messagesFor(['app/x/a -> app/y/a', 'app/y/b -> app/loose', 'app/loose -> app/x/b']), [
      'this import is part of a cycle between app/loose.ts, app/x, app/y',
    ]);
  });

  it('passes a listed recursion, until another folder joins it', () => {
    const inClasses = (links) =>
      messagesFor(links.map((link) => link.replace(/\w+\//g, 'lib/subjects/classes/$&')));
    const recursion = ['model/a -> ocl/a', 'ocl/a -> model/a'];
    assert.deepEqual(inClasses(recursion), []);
    assert.equal(inClasses([...recursion, 'ocl/a -> run/a', 'run/a -> model/a']).length, 1);
  });
});
