import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { COMMANDS, defaultsOf } from '../../app/options/commands';
import { Config } from '../../app/options/config';
import { referencePage } from '../../app/options/reference-page';
import { DEFAULTS } from '../../monitor/settings';
import { folderWith, fromRoot } from '../support/paths';

function configOf(text) {
  const folder = folderWith({ 'shakedown.config.yaml': text });
  return { folder, config: new Config(path.join(folder, 'shakedown.config.yaml')) };
}

describe('the declared options', () => {
  it('are those of the reference page; "npm run docs:options" writes it', () => {
    const unpadded = (text) => text.replace(/ +/g, ' ').replace(/-{3,}/g, '---');
    const page = fs.readFileSync(fromRoot('docs/reference/options.md'), 'utf8');
    assert.equal(unpadded(page), unpadded(referencePage()));
  });

  it("have the monitor service's own defaults", () => {
    const declared = defaultsOf('monitor');
    for (const [name, value] of Object.entries(DEFAULTS)) assert.equal(declared[name], value, name);
  });

  it('conflict only with options that exist', () => {
    for (const { options } of Object.values(COMMANDS))
      for (const { conflicts = [] } of Object.values(options))
        for (const other of conflicts) assert.ok(other in options, other);
  });
});

describe('the config file', () => {
  it('puts what is given over a section, a section over the top, and adds up maps', () => {
    const { config } = configOf(
      'seed: 2\ntimeout: 2s\ntab: A\nnode: { a: pass, b: pass }\nmutate:\n  seed: 3\n  tab: B',
    );
    const { seed, timeout, tab, nodes } = config.optionsFor('mutate', 'library', {
      tab: 'C',
      seed: undefined,
      nodes: { b: 'real' },
    });
    assert.deepEqual(
      { seed, timeout, tab, nodes },
      { seed: 3, timeout: 2000, tab: 'C', nodes: { a: 'pass', b: 'real' } },
    );
  });

  it('takes a list of scenarios at the top, counted from its folder', () => {
    const { folder, config } = configOf('scenario: [a, b]');
    assert.deepEqual(config.optionsFor('test', 'cli').scenario, [
      path.join(folder, 'a'),
      path.join(folder, 'b'),
    ]);
    assert.equal(config.optionsFor('run', 'cli').scenario, undefined);
  });

  it("does not take a command's section for the option of the same name", () => {
    const { folder, config } = configOf(
      'monitor: { port: 1 }\nmodel: { format: svg }\nconform: { flow: f.json }',
    );
    assert.equal(config.optionsFor('test', 'cli').monitor, undefined);
    assert.equal(config.optionsFor('derive', 'cli').model, undefined);
    assert.equal(config.optionsFor('conform', 'cli').flow, path.join(folder, 'f.json'));
  });

  it('never has the editor approve traces, or run one shard', () => {
    const { config } = configOf('update: true\nshard: 1/2\nstrict: true');
    const { update, strict } = config.optionsFor('test', 'editor');
    assert.deepEqual(
      [update, strict, config.optionsFor('mutate', 'editor').shard],
      [undefined, true, undefined],
    );
  });
});
