import assert from 'node:assert/strict';
import path from 'node:path';
import { findScenarios } from '../../../../lib/base/events/scenario-files';
import { answers, FLEET, modelOf, play } from '../../../support/classes';
import { folderWith } from '../../../support/paths';

const TANK = modelOf(`model M
  class Tank attributes level : Integer init = 0
  operations
    add(amount : Integer) begin self.level := self.level + amount end pre positive: amount > 0
    drain() : Integer post empty: level = 0 and result = level@pre
    spin() begin while true do end end
    dive(n : Integer) : Integer = dive(n + 1)
  constraints inv fits: level <= 10 end`);
const failuresOf = (...lines) => play(TANK, ['!create t : Tank', ...lines].join('\n')).failures;

describe('a script', () => {
  it('fails on the state that it ends in, and only warns of one on the way', () => {
    assert.deepEqual(failuresOf('!set t.level := 11'), [
      's.soil:2: at the end, the invariant Tank::fits is broken by t',
    ]);
    const mended = play(TANK, '!create t : Tank\n!t.level := 11\ncheck -v\n!t.level := 10');
    assert.deepEqual(
      [mended.failures, mended.warnings],
      [[], ['s.soil:3: the invariant Tank::fits is broken by t']],
    );
  });

  it('fails on a broken precondition, whose command changes nothing', () => {
    const run = play(TANK, '!create t : Tank\n!t.add(2); t.add(0)\n?t.level');
    assert.deepEqual(run.failures, ['s.soil:2: the precondition Tank::add::positive is broken by t']);
    assert.equal(run.on('query')[0].value, 0);
  });

  it('plays an operation between openter and opexit', () => {
    const drain = (result) =>
      failuresOf('!t.add(4)', '!openter t drain()', '!set self.level := 0', `!opexit ${result}`, '?t.level');
    assert.deepEqual(drain(4), []);
    assert.deepEqual(drain(5), ['s.soil:5: the postcondition Tank::drain::empty is broken by t']);
    assert.deepEqual(failuresOf('!openter t add(0)', '!set self.level := 1', '!opexit'), [
      's.soil:2: the precondition Tank::add::positive is broken by t',
    ]);
  });

  it('passes when it breaks what it says, and fails when it does not', () => {
    for (const lines of [
      ['-- @violates positive', '!t.add(0)'],
      ['-- @violates', '!t.add(11)'],
      ['!t.add(11)', '-- @violates Tank::fits'],
      ['-- @violates type', '!t.add(0.5)'],
    ])
      assert.deepEqual(failuresOf(...lines), []);
    assert.deepEqual(failuresOf('-- @violates fits', '!t.add(1)'), [
      's.soil:3: this should break fits, and does not',
    ]);
    assert.equal(failuresOf('-- @violates fits', '!t.add(0)').length, 2);
    assert.deepEqual(failuresOf('!t.add(3)', '-- @expect t.level = 4'), [
      's.soil:3: expected t.level = 4, but t.level is 3',
    ]);
  });

  it('as a test case, gives each fault a type, and tells its fixture from its test', () => {
    const faultOf = (fixture, test) => {
      const [{ type, inFixture = false }] = play(
        TANK,
        `!create t : Tank\n${fixture}\n-- @test\n${test}`,
      ).faults;
      return [type, inFixture];
    };
    assert.deepEqual(
      [
        '!new Pump',
        '!t.fill()',
        '!t.add()',
        '!t.depth := 1',
        '!insert (t, t) into Feeds',
        '!t.add(0)',
        '-- @violates\n!t.add(1)',
      ].map((test) => faultOf('', test)),
      [
        'Missing Class',
        'Missing Operation',
        'Incorrect Parameter',
        'Missing Attribute',
        'Missing Association',
        'Extraneous Constraint',
        'Missing Constraint',
      ].map((type) => [type, false]),
    );
    assert.deepEqual(faultOf('!t.fill()', '!t.add(1)'), ['Missing Operation', true]);
    assert.deepEqual(faultOf('!t.add(11)', '?t.level'), ['Extraneous Constraint', true]);
  });

  it("takes the forms of USE's shell", () => {
    const script = [
      'open tank.use',
      '/* two',
      'lines */',
      '!create a, b : Tank set a.level := 1 -- both',
      '/* not now:',
      '!destroy a */',
      '!assign c := create Tank',
      '!let n : Integer = 2',
      '\\',
      '!for t in Set{a, b} do',
      '  t.add(n)',
      'end',
      '.',
      'info vars',
      '!!b.level :=',
      '   7',
      '?? a.level + @b.level',
      'undo',
      '?b.level',
      'redo',
      '?b.level',
      '?c',
      'constraints -flags Tank::fits +d',
      '!a.level := 99',
      'exit',
      'never read',
    ].join('\r\n');
    assert.deepEqual([answers(TANK, script), play(TANK, script).failures], [[10, 2, 7, 'Tank1'], []]);
  });

  it('is refused at its own mistakes', () => {
    for (const [line, message] of [
      ['!set t.levl := 1', /^s\.soil:2:8: Tank has no attribute "levl"; did you mean "level"\?/],
      ['!t.add(', /^s\.soil:2:8: expected an expression/],
      ['!create t : Tank', /^s\.soil:2:1: there is already an object "t"/],
      ['gen start a.assl f()', /snapshot generator, is not supported/],
    ])
      assert.throws(() => failuresOf(line), { message });
    assert.throws(
      () => play(TANK, 'create t : Tank'),
      /1:1: there is no command "create"; a statement starts with "!"/,
    );
  });

  it('is stopped when it runs away', () => {
    assert.match(
      play(TANK, '!create t : Tank\n!t.spin()', { workLimit: 100 }).runaway,
      /^s\.soil:2: it takes more than the limit/,
    );
    assert.match(play(TANK, '!create t : Tank\n?t.dive(0)').runaway, /nested/);
  });

  it('reads other scripts from its own folder, but not for ever, and is found beside batch files', () => {
    const folder = folderWith({
      'main.cmd': 'read parts/one.soil\n?t.level',
      'parts/one.soil': '!create t : Tank',
      'loop.soil': 'open loop.soil',
      'run.cmd': '@echo off\r\nnpm test',
    });
    const from = (name) => play(TANK, '', { scenario: { name, file: path.join(folder, name) } });
    assert.deepEqual([from('main.cmd').on('query')[0].value, from('main.cmd').footprint], [0, undefined]);
    assert.throws(() => from('loop.soil'), /more than 20 deep/);
    assert.deepEqual(
      findScenarios([folder]).map(({ name }) => name),
      ['loop', 'main', 'one'],
    );
  });
});

describe('events on a class model', () => {
  const events = (...pairs) => pairs.map(([channel, data], time) => ({ time, channel, data }));
  const bin = { serial: 'B1', waste: 'paper', litres: '200', zone: 'z' };

  it('are applied whole or rejected whole', () => {
    const run = play(
      FLEET,
      events(
        ['Zone.create', { new: 'z', places: 1 }],
        ['Bin.create', { new: 'a', ...bin }],
        ['Bin.create', { new: 'b', ...bin }],
        ['Bin.report', { self: 'a', percent: 50, rssi: -70 }],
        ['report', 'high'],
        ['Holds.delete', { zone: 'z', bins: 'a' }],
        ['Bin.content', { self: { nth: 1 } }],
      ),
    );
    assert.deepEqual(run.on('rejected'), [
      { operation: 'Bin.create', constraints: ['Zone::hasRoom', 'Bin::uniqueSerial'] },
      { operation: 'report', reason: '"percent" of Bin::report must be of type Integer, not "high"' },
      { operation: 'Holds.delete', constraints: ['Holds::zone'] },
    ]);
    assert.equal(run.on('accepted').at(-1).result, 100);
    assert.deepEqual(
      [run.on('object').map(({ name }) => name), run.on('link')],
      [['z', 'a'], [{ association: 'Holds', objects: ['z', 'a'] }]],
    );
  });

  it('must name what the model has', () => {
    assert.throws(
      () => play(FLEET, events(['Bin.reprot', {}])),
      /s\.jsonl:1:1: Bin has no operation "reprot"; did you mean "report"/,
    );
  });
});
