import assert from 'node:assert/strict';
import fc from 'fast-check';
import { withBudget } from '../../../../lib/subjects/classes/ocl/budget';
import { applyRequest } from '../../../../lib/subjects/classes/run/guard';
import { Interpreter } from '../../../../lib/subjects/classes/run/interpreter';
import { parseCommand, parseExpression } from '../../../../lib/subjects/classes/syntax/parse';
import { modelOf } from '../../../support/classes';

/** One of each form that is checked in its own way. */
const RULES = {
  own: 'self.n < 3',
  unique: 'A.allInstances->isUnique(n)',
  pairs: 'A.allInstances->forAll(x, y | x <> y implies x.n <> y.n or x.m <> y.m)',
  others: 'A.allInstances->forAll(x | x.m = self.m implies x = self)',
  all: 'A.allInstances->forAll(x | x.m > 0) and A.allInstances->size() < 4',
  linked: 'self.next->forAll(x | x.n >= self.m)',
  counted: 'self.next->size() <= self.n and self.next->excludes(self)',
  derived: 'self.total < 5',
  referred: 'self.friend.isUndefined() or self.friend.n <> 2',
};
const MODEL = modelOf(`model M
  class A attributes n : Integer init = 1  m : Integer init = 1  friend : A  total : Integer derive = self.next.n->sum() + n
  constraints ${Object.entries(RULES)
    .map(([name, rule]) => `inv ${name}: ${rule}`)
    .join('\n')} end
  association R between A[0..1] role before A[*] role next ordered end`);

const name = fc.constantFrom('a', 'b', 'c', 'd');
const command = fc.oneof(
  name.map((x) => `create ${x} : A`),
  name.map((x) => `destroy ${x}`),
  fc
    .tuple(name, fc.constantFrom('n', 'm'), fc.nat(3))
    .map(([x, field, value]) => `${x}.${field} := ${value}`),
  fc
    .tuple(name, name)
    .chain(([x, y]) =>
      fc.constantFrom(`insert (${x}, ${y}) into R`, `delete (${x}, ${y}) from R`, `${x}.friend := ${y}`),
    ),
  fc.constant('undo'),
);

describe('the checking of constraints', () => {
  it('after each change, agrees with evaluating every rule on every object', () => {
    const claims = Object.entries({
      ...RULES,
      before: 'A.allInstances->select(x | x.next->includes(self))->size() <= 1',
    }).map(([rule, text]) => [rule, parseExpression(`A.allInstances->forAll(self | ${text})`)]);
    const property = fc.property(fc.array(command, { minLength: 10, maxLength: 30 }), (commands) => {
      const shell = new Interpreter(MODEL);
      for (const text of ['create a, b : A', ...commands]) {
        try {
          if (text === 'undo') shell.undo();
          else shell.execute(parseCommand(text));
        } catch (error) {
          assert.match(error.message, /^there is|undefined/);
        }
        const found = new Set(shell.checker.violations().map(({ constraint }) => constraint.split('::')[1]));
        const broken = claims.filter(([, claim]) => shell.query(claim).value !== true).map(([rule]) => rule);
        assert.deepEqual([...found].sort(), broken.sort());
      }
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('takes as many steps for a change among 2,000 objects as among 20', () => {
    const model = modelOf(`model M
      class Zone attributes top : Integer init = 100 constraints
        inv: self.bins->size() <= 5000 and self.bins->forAll(b | b.level <= self.top) end
      class Bin attributes id : Integer level : Integer init = 0
      operations fill(level : Integer) begin self.level := level end pre: zone.bins->includes(self) post: self.level >= self.level@pre
      constraints inv: Bin.allInstances->isUnique(id) inv: Bin.allInstances->forAll(b | b.level >= 0) end
      composition Holds between Zone[1] Bin[*] role bins end`);
    const costs = [20, 2000].map((count) => {
      const shell = new Interpreter(model);
      shell.execute(
        parseCommand(
          `create z : Zone; for i in Sequence{1..${count}} do b := new Bin; b.id := i; insert (z, b) into Holds end`,
        ),
      );
      withBudget(1e7, () => shell.checker.settle());
      const requests = [
        ['Bin.fill', { self: 'Bin1', level: 50 }],
        ['Bin.fill', { self: 'Bin1', level: 101 }],
        ['Bin.create', { new: 'x', id: -1, zone: 'z' }],
        ['Bin.set', { self: 'x', id: 3 }],
        ['Bin.destroy', { self: 'Bin2' }],
      ];
      return requests.map(([operation, values]) => {
        let steps;
        return [
          applyRequest(shell, { operation, values }, 1e7, { spent: (spent) => (steps = spent) }).accepted,
          steps,
        ];
      });
    });
    assert.deepEqual(
      costs[0].map(([accepted]) => accepted),
      [true, false, true, false, true],
    );
    assert.deepEqual(costs[1], costs[0]);
  });

  it('puts an ordered role back in its order when a request is rejected', () => {
    const shell = new Interpreter(
      modelOf('model M class A end association R between A[*] role x A[0,3] role y ordered end'),
    );
    shell.execute(
      parseCommand('create a, b, c, d : A; insert (a, c) into R; insert (a, b) into R; insert (a, d) into R'),
    );
    assert.equal(applyRequest(shell, { operation: 'A.destroy', values: { self: 'c' } }, 1e6).accepted, false);
    assert.deepEqual(
      shell.query(parseExpression('a.y')).value.items.map((object) => object.name),
      ['c', 'b', 'd'],
    );
  });
});
