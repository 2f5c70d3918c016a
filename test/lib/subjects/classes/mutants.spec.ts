import assert from 'node:assert/strict';
import { listMutants } from '../../../../lib/subjects/classes/mutants';
import { FIRST_ORDER, HIGHER_ORDER } from '../../../../lib/subjects/classes/mutants/catalogue';
import { spliced } from '../../../../lib/base/text/splice';
import { modelOf, play } from '../../../support/classes';

const TEXT = `model M
class Device
attributes
  watts : Integer init = 0
operations
  tune(watts : Integer, note : String) begin self.watts := watts end
    pre notTooLow: watts >= -5
constraints
  inv modest: not (self.watts > 9)
end
class Lamp < Device
attributes
  spare : Real init = 1.0
  load : Real derive = self.watts.abs() + self.spare
constraints
  inv lit: self.load > 0 and self.watts <> 7
end
class Room
constraints
  inv quiet: self.lamps->size() = 0 or self.lamps.watts->sum() < 20
end
association Lights between
  Room[0..1] role room
  Lamp[0..2] role lamps
end
association Feeds between
  Device[*] role source
  Device[*] role sinks
end
`;
const SETUP = '!create r : Room\n!create a, b, c : Lamp\n!create d : Device\n-- @test\n';
const { mutants } = listMutants(modelOf(TEXT));

/** For each operator: texts that one of its mutants has, texts that it lacks, a test that kills it, and the fault reported. */
const CASES = {
  UPA2: [['note : String, extraneous : Integer)'], [], "!a.tune(1, '')", 'Incorrect Parameter'],
  WCO1: [['derive = self.watts.abs()\n'], [], '!a.watts := 2\n-- @expect a.load = 3', 'Incorrect Constraint'],
  WCO3: [['self.watts + self.spare'], [], '!a.watts := -2\n-- @expect a.load = 3', 'Incorrect Constraint'],
  WCO4: [['self.watts.abs() * self.spare'], [], '-- @expect a.load = 1', 'Incorrect Constraint'],
  WCO5: [['not (watts >= -5)'], [], "!a.tune(1, '')", 'Extraneous Constraint'],
  WCO6: [['self.load > 0 or self.watts <> 7'], [], '-- @violates lit\n!a.watts := 7', 'Incorrect Constraint'],
  WCO7: [['modest: (self.watts > 9)'], [], '!a.watts := 9', 'Extraneous Constraint'],
  WCO8: [['watts > -5'], [], "!a.tune(-5, '')", 'Extraneous Constraint'],
  WCO9: [['watts >= 5'], [], "!a.tune(0, '')", 'Extraneous Constraint'],
  WAS1: [
    ['Lamp[0..2] role lamps\n  Room[0..1] role room'],
    [],
    '!insert (r, a) into Lights',
    'Incorrect Association',
  ],
  WAS2: [
    ['composition Feeds'],
    [],
    '!insert (a, c) into Feeds; insert (b, c) into Feeds',
    'Incorrect Association',
  ],
  WAS3: [
    ['Room[*] role room\n  Lamp[*]'],
    [],
    '-- @violates Lights::lamps\n!for l in Set{a, b, c} do insert (r, l) into Lights end',
    'Incorrect Association',
  ],
  WCL1: [['private class Room'], [], '', 'Missing Class'],
  WOP2: [['private tune('], [], "!a.tune(1, '')", 'Missing Operation'],
  WPA: [['note : Integer'], [], "!a.tune(1, '')", 'Incorrect Parameter'],
  MCO: [[], ['notTooLow'], "-- @violates notTooLow\n!a.tune(-6, '')", 'Missing Constraint'],
  MAS: [[], ['Feeds'], '!insert (a, b) into Feeds', 'Missing Association'],
  MPA: [
    ['tune(note : String)', 'self.watts := oclUndefined(Integer)'],
    [],
    "!a.tune(1, '')",
    'Incorrect Parameter',
  ],
  WCO2: [['spare : String', 'self.spare.toReal()'], ['init = 1.0'], '!a.spare := 2.0', 'Incorrect Attribute'],
  WGE: [
    ['class Device < Lamp', 'class Lamp\n'],
    ['inv lit', 'derive'],
    '-- @expect not d.oclIsKindOf(Lamp)',
    'Incorrect Generalization',
  ],
  WAT1: [
    ['watts : Integer derive = 0'],
    ['self.watts := watts'],
    '!a.watts := 1',
    'Extraneous Derived Attribute',
  ],
  WAT2: [['load : Real\n'], [], '-- @expect a.load = 1', 'Missing Constraint'],
  WAT3: [['spare : Integer\n'], ['init = 1.0'], '!a.spare := 0.5', 'Incorrect Attribute'],
  MGE: [
    ['class Lamp\n', 'inv modest'],
    ['inv lit', 'inv quiet'],
    '-- @expect a.oclIsKindOf(Device)',
    'Incorrect Generalization',
  ],
  MCL: [['class Lamp\n', 'association Lights'], ['Device', 'Feeds', 'watts'], '', 'Missing Class'],
  MAT: [['tune(watts', 'pre notTooLow'], ['self.watts', 'inv quiet'], '!a.watts := 1', 'Missing Attribute'],
  MOP: [[], ['tune', 'notTooLow'], "!a.tune(1, '')", 'Missing Operation'],
};

describe('the mutants of a class model', () => {
  const original = modelOf(TEXT);

  it('come from the 18 first-order and 9 higher-order operators of the paper', () => {
    assert.deepEqual([Object.keys(FIRST_ORDER).length, Object.keys(HIGHER_ORDER).length], [18, 9]);
    assert.deepEqual(
      [...new Set(mutants.map(({ operator }) => operator))].sort(),
      [...Object.keys(CASES), 'MST'].sort(),
    );
  });

  it('delete and change the statements of an operation', () => {
    const text = `model M class Tank attributes level : Integer init = 0  isFull : Boolean init = false
operations fill(litres : Integer) begin
  self.level := self.level + litres;
  if self.level > 9 then self.isFull := true end
end end`;
    const own = listMutants(modelOf(text)).mutants.filter(({ operator }) => /ST$/.test(operator));
    const script = (litres, isFull) =>
      `!create t : Tank\n!t.fill(4)\n!t.fill(${litres})\n-- @expect t.level = ${4 + litres} and t.isFull = ${isFull}`;
    const survivors = (...scripts) =>
      own
        .filter(
          (mutant) =>
            !mutant.invalid &&
            scripts.every((each) => play(spliced(text, mutant), each).failures.length === 0),
        )
        .map(({ description }) => description);
    assert.deepEqual(survivors(script(1, false)), [
      '`self.level > 9` became `self.level >= 9`',
      '`self.level > 9` became `self.level = 9`',
      'the statement `self.isFull := true` was deleted',
      '`true` became `not (true)`',
    ]);
    assert.deepEqual(survivors(script(1, false), script(5, false), script(6, true)), []);
  });

  for (const [operator, [has, lacks, test, type]] of Object.entries(CASES)) {
    it(`${operator} gives a valid model, on which a test reports ${type}`, () => {
      const text = mutants
        .filter((mutant) => mutant.operator === operator && !mutant.invalid && !mutant.equivalent)
        .map((mutant) => spliced(TEXT, mutant))
        .find(
          (each) => has.every((part) => each.includes(part)) && !lacks.some((part) => each.includes(part)),
        );
      assert.ok(text, 'there is no such mutant');
      assert.deepEqual(play(original, SETUP + test).failures, []);
      assert.equal(play(text, SETUP + test).faults[0]?.type, type);
    });
  }

  it('are invalid only where a first-order fault leaves something dangling', () => {
    for (const mutant of mutants.filter(({ invalid }) => !invalid)) modelOf(spliced(TEXT, mutant));
    assert.deepEqual(
      [...new Set(mutants.filter(({ invalid }) => invalid).map(({ operator }) => operator))].sort(),
      ['MAS', 'WPA'],
    );
  });

  it('are called equivalent only with a proof', () => {
    assert.deepEqual(
      mutants.filter(({ equivalent }) => equivalent).map(({ description }) => description),
      ['`self.lamps->size() = 0` became `self.lamps->size() <= 0`', 'the association became a composition'],
    );
    // With no room, the size is undefined: `= 0` is then false, and `<= 0` undefined.
    const { mutants: others } = listMutants(
      modelOf(`${TEXT} constraints context Lamp inv: not (self.room.lamps->size() = 0)`),
    );
    assert.equal(others.filter(({ equivalent }) => equivalent).length, 2);
  });

  it('keep their ids through an edit elsewhere, and the names of unnamed constraints', () => {
    const ids = new Set(
      listMutants(modelOf(TEXT.replace('class Device', 'class Extra end\n\nclass Device'))).mutants.map(
        ({ id }) => id,
      ),
    );
    assert.deepEqual(
      mutants.filter(({ id }) => !ids.has(id)),
      [],
    );
    const text = 'model M class A constraints inv: 1 < 2 inv: 2 < 1 end';
    const deleted = listMutants(modelOf(text)).mutants.find(({ operator }) => operator === 'MCO');
    assert.match(play(spliced(text, deleted), '!new A').failures[0], /A::inv2/);
  });
});
